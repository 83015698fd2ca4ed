package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SupervisorTest {
    private static final Path LIBEXEC = Path.of("target/libexec").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void aProgramThatKeepsEndingFailsTheStartWithItsLastWords() throws Exception {
        try (Supervisor supervisor = new Supervisor(LIBEXEC, folder, notice -> {})) {
            Supervised broken = supervisor.start(new Program(
                    "broken",
                    List.of("sh", "-c", "echo $WORDS; exit 1"),
                    Map.of("WORDS", "no disk"),
                    "TERM",
                    List.of()));
            assertThatThrownBy(() -> broken.awaitReady(() -> false))
                    .hasMessageContainingAll("broken does not start", "broken.log", "no disk");
        }
    }

    @Test
    void aLeftoverIsEndedButNotAStrangerWhoGotItsId() throws Exception {
        Process sleeper = new ProcessBuilder("sleep", "120").start();
        try (Supervisor supervisor = new Supervisor(LIBEXEC, folder, notice -> {})) {
            Path pidFile = Files.writeString(folder.resolve("run/old.pid"), sleeper.pid() + "\n");
            Files.setLastModifiedTime(pidFile, FileTime.from(Instant.now().minusSeconds(3600)));
            supervisor.endLeftovers(List.of("old"));
            assertThat(sleeper.isAlive()).isTrue();

            Files.writeString(pidFile, sleeper.pid() + "\n");
            Files.setLastModifiedTime(
                    pidFile, FileTime.from(sleeper.info().startInstant().orElseThrow()));
            supervisor.endLeftovers(List.of("old"));
            assertThat(sleeper.waitFor()).isEqualTo(137);
        } finally {
            sleeper.destroy();
        }
    }

    @Test
    void kafkaRefusesAWrongPasswordOnBothListenersAndPostgresCommitsDurably() throws Exception {
        try (Supervisor supervisor = new Supervisor(LIBEXEC, folder, notice -> {})) {
            Secrets secrets = new Secrets(folder.resolve("secrets"));
            EmbeddedKafka kafka = EmbeddedKafka.start(supervisor, folder.resolve("kafka"), secrets);
            try (var connection = EmbeddedPostgres.start(supervisor, folder.resolve("postgres"), secrets)
                    .connect()) {
                var durable = connection
                        .createStatement()
                        .executeQuery("select current_setting('fsync') || current_setting('synchronous_commit')");
                durable.next();
                assertThat(durable.getString(1)).isEqualTo("onon");
            }
            kafka.awaitReady();
            Map<String, Object> wrong = new HashMap<>(kafka.clientSettings());
            wrong.put(
                    "sasl.jaas.config",
                    kafka.clientSettings().get("sasl.jaas.config").replace(secrets.value("kafka"), "wrong"));
            int port = URI.create("//" + wrong.get("bootstrap.servers")).getPort();
            for (int listener : List.of(port, port + 1)) {
                wrong.put("bootstrap.servers", Ports.LOOPBACK + ":" + listener);
                try (var admin = org.apache.kafka.clients.admin.Admin.create(wrong)) {
                    assertThatThrownBy(() -> admin.listTopics().names().get())
                            .hasMessageContaining("Invalid username or password");
                }
            }
            assertThat(java.nio.file.attribute.PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(secrets.file("kafka"))))
                    .isEqualTo("rw-------");
        }
    }
}
