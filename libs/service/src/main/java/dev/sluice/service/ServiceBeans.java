package dev.sluice.service;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.events.Json;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What every service is given. */
final class ServiceBeans {
    @Produces
    @Singleton
    @Startup(0)
    Settings settings(@ConfigProperty(name = "sluice.config") Path file) {
        return SettingsFile.load(file, System.getenv());
    }

    @Produces
    @Singleton
    DataFolder dataFolder(@ConfigProperty(name = "sluice.data") Path path) throws IOException {
        return new DataFolder(Files.createDirectories(path));
    }

    @Produces
    @Singleton
    Clock clock() {
        return Clock.systemUTC();
    }

    @Produces
    @Singleton
    ObjectMapper json() {
        return Json.MAPPER;
    }
}
