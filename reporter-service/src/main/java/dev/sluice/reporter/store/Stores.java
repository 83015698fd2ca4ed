package dev.sluice.reporter.store;

import dev.sluice.service.DataFolder;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

final class Stores {
    @Produces
    @Singleton
    @Startup
    Store store(Settings settings, DataFolder data) {
        return settings.s3().isPresent()
                ? new S3Store(settings.s3().get())
                : new FolderStore(data.path().resolve("store"));
    }

    void close(@Disposes Store store) throws Exception {
        if (store instanceof AutoCloseable client) {
            client.close();
        }
    }
}
