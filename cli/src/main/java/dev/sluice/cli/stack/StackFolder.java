package dev.sluice.cli.stack;

import dev.sluice.cli.Failure;
import dev.sluice.embedded.Folders;
import dev.sluice.embedded.Secrets;
import dev.sluice.embedded.Supervisor;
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
    private static final String VISITORS = "visitors.lock";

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

    /** Keeps any stack from starting. It is refused while one runs, or what is left of one. */
    public Closeable ownStopped() throws IOException {
        Closeable ownership = tryOwn().orElseThrow(
                        () -> Failure.usage("Sluice is running on " + path + ". Stop it first; its jobs run on"));
        Optional<ProcessHandle> leftover = Supervisor.anyLeftover(path);
        if (leftover.isPresent()) {
            ownership.close();
            throw Failure.usage("process " + leftover.get().pid() + " of a killed Sluice still uses " + path
                    + ". Wait until it has ended");
        }
        return ownership;
    }

    /** It is there until a restore has put all in place. */
    public Path restoreDraft() {
        return path.resolve("run/restoring");
    }

    public void requireWhole() {
        if (Files.exists(restoreDraft())) {
            throw Failure.usage("a restore to " + path + " did not finish. Remove the folder, and restore again");
        }
    }

    /** Held while using another command's stack. */
    public Closeable visit() throws IOException {
        FileChannel file = open(VISITORS);
        file.lock(0, Long.MAX_VALUE, true);
        return file;
    }

    /** Waits until all visitors have left, and keeps new ones out. */
    public Closeable shutOutVisitors() throws IOException {
        FileChannel file = open(VISITORS);
        if (file.tryLock() == null) {
            System.err.println("Waiting for another sluice command, which uses the stack that this one started");
            file.lock();
        }
        return file;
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

    private FileChannel open(String name) throws IOException {
        return FileChannel.open(
                part("run").resolve(name),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }
}
