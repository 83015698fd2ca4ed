package dev.sluice.scheduler.secrets;

import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import java.util.Map;

final class SecretsProducer {
    private SecretsProducer() {}

    @Produces
    @Singleton
    static Secrets secrets(Settings settings, EntityManager database) {
        byte[] key = QuarkusTransaction.joiningExisting().call(() -> (byte[])
                database.createNativeQuery("select bytes from sealing_key").getSingleResult());
        return new Secrets(
                repository -> settings.repository(repository)
                        .map(RepositorySettings::secrets)
                        .orElse(Map.of()),
                key);
    }
}
