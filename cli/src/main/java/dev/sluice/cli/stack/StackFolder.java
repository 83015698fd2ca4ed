package dev.sluice.cli.stack;

import dev.sluice.embedded.Folders;
import dev.sluice.embedded.Secrets;
import dev.sluice.events.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** The embedded stack's data folder, and the locks that say who is using it. The kernel frees those of a killed process. */
public record StackFolder(Path path) {
    /** How to reach the stack that runs on this folder, and the settings that it was given. */
    public record Address(URI url, String config) {}

    /** Empty while another process runs a stack here. */
    public Optional<Closeable> tryOwn() throws IOException {
        FileChannel file = open("owner.lock");
        if (file.tryLock() == null) {
            file.close();
            return Optional.empty();
        }
        withdraw();
        return Optional.of(file);
    }

    /** Held while using another command's stack. */
    public Closeable visit() throws IOException {
        return lock("visitors.lock", true);
    }

    /** Waits until all visitors have left, and keeps new ones out. */
    public Closeable shutOutVisitors() throws IOException {
        return lock("visitors.lock", false);
    }

    void announce(Address address) throws IOException {
        Secrets.write(addressFile(), new String(Json.write(address), StandardCharsets.UTF_8));
    }

    void withdraw() throws IOException {
        Files.deleteIfExists(addressFile());
    }

    /** Empty until the stack is ready. */
    public Optional<Address> address() throws IOException {
        try {
            return Optional.of(Json.read(Files.readAllBytes(addressFile()), Address.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    Secrets secrets() throws IOException {
        return new Secrets(path.resolve("secrets"));
    }

    /** The admin token of this stack's own user, which alone may run a repository on this machine. */
    public Path localTokenFile() throws IOException {
        return secrets().file("local.token");
    }

    public Path part(String name) throws IOException {
        return Folders.createPrivate(path.resolve(name));
    }

    private Path addressFile() {
        return path.resolve("run/address.json");
    }

    private Closeable lock(String name, boolean shared) throws IOException {
        FileChannel file = open(name);
        file.lock(0, Long.MAX_VALUE, shared);
        return file;
    }

    private FileChannel open(String name) throws IOException {
        return FileChannel.open(
                part("run").resolve(name),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }
}
