package dev.sluice.reporter.store;

import dev.sluice.service.DataFolder;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

final class Stores {
    @Produces
    @Singleton
    @Startup
    Store store(Settings settings, DataFolder data) {
        return settings.s3().isPresent()
                ? new S3Store(settings.s3().get())
                : new FolderStore(made(data.path().resolve("store")));
    }

    /** A folder that cannot be written should stop the start, and not the first upload. */
    private static Path made(Path folder) {
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new InvalidSettings(
                    "cannot make " + folder + " (" + e.getClass().getSimpleName()
                            + "). A reporter needs a SLUICE_DATA that it can write to, or s3 in sluice.yml");
        }
    }

    void close(@Disposes Store store) throws Exception {
        if (store instanceof AutoCloseable client) {
            client.close();
        }
    }
}
