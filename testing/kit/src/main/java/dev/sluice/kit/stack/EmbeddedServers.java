package dev.sluice.kit.stack;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.embedded.Folders;
import dev.sluice.embedded.Secrets;
import dev.sluice.embedded.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

final class EmbeddedServers implements Servers {
    private final Path folder = Files.createTempDirectory("sluice-servers");
    private final Supervisor supervisor =
            new Supervisor(Checkout.resolve("libs/embedded/target/libexec"), folder, System.err::println);
    private final EmbeddedKafka kafka;
    private final Database superuser;

    EmbeddedServers() throws IOException, InterruptedException {
        Secrets secrets = new Secrets(folder.resolve("secrets"));
        kafka = EmbeddedKafka.start(supervisor, folder.resolve("kafka"), secrets);
        superuser = EmbeddedPostgres.start(supervisor, folder.resolve("postgres"), secrets);
        kafka.awaitReady();
    }

    @Override
    public Map<String, String> kafka() {
        return kafka.clientSettings();
    }

    @Override
    public Database superuser() {
        return superuser;
    }

    @Override
    public void close() throws IOException {
        supervisor.close();
        Folders.delete(folder);
    }
}
