package dev.sluice.kit.download;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Archives made by the real tar. */
public final class Archives {
    private Archives() {}

    /**
     * @param name whose ending picks the compression
     * @param files text by path; one that starts with #! is executable
     */
    public static byte[] of(String name, Map<String, String> files) {
        try {
            Path folder = Files.createTempDirectory("sluice-archive");
            try {
                return pack(folder, name, files);
            } finally {
                run("rm", "-rf", folder.toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] pack(Path folder, String name, Map<String, String> files) throws IOException {
        Path tree = Files.createDirectory(folder.resolve("tree"));
        for (Map.Entry<String, String> entry : files.entrySet()) {
            Path file = tree.resolve(entry.getKey());
            Files.createDirectories(file.getParent());
            Files.writeString(file, entry.getValue());
            file.toFile().setExecutable(entry.getValue().startsWith("#!"));
        }
        run("tar", "-C", tree.toString(), "-caf", folder.resolve(name).toString(), ".");
        return Files.readAllBytes(folder.resolve(name));
    }

    private static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + ": " + said);
        }
    }
}
