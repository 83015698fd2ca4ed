package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Generated passwords, each in a file that only its owner can read. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder;

    public Secrets(Path folder) throws IOException {
        this.folder = Folders.createPrivate(folder);
    }

    /** The secret's file, generated on first use. */
    public Path file(String name) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            write(file, generate());
        }
        return file;
    }

    public String value(String name) throws IOException {
        return Files.readString(file(name)).strip();
    }

    /** Hex digits, which need no quoting anywhere. */
    public static String generate() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Writes a mode-600 file that appears whole or not at all. */
    public static Path write(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), ".draft", "");
        Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
