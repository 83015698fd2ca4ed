package dev.sluice.reporter.store;

import dev.sluice.settings.S3Settings;
import dev.sluice.settings.SettingsFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;

/** Does in the bucket all that a reporter does. {@code sluice doctor} runs it, and so need not carry the SDK itself. */
public final class BucketTrial {
    private BucketTrial() {}

    /** Takes the path of sluice.yml. Prints the fault, if any, and then ends with status 1. */
    public static void main(String[] arguments) {
        try {
            run(SettingsFile.load(Path.of(arguments[0]), System.getenv()).s3().orElseThrow());
        } catch (IOException | RuntimeException e) {
            System.out.println(e.getMessage());
            System.exit(1);
        }
    }

    static void run(S3Settings settings) throws IOException {
        String folder = "doctor-" + UUID.randomUUID() + "/";
        byte[] content = folder.getBytes(StandardCharsets.UTF_8);
        try (S3Store store = new S3Store(settings)) {
            // First with nothing to remove, so that credentials that may not list leave nothing behind.
            store.removeAll(folder);
            store.put(folder + "trial", new ByteArrayInputStream(content));
            try (InputStream stored = store.read(folder + "trial", 0, content.length)) {
                if (!Arrays.equals(stored.readAllBytes(), content)) {
                    throw new IOException("an object came back changed");
                }
            } finally {
                store.removeAll(folder);
            }
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}
