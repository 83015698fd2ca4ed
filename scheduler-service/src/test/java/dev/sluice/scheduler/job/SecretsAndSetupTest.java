package dev.sluice.scheduler.job;

import static dev.sluice.scheduler.Steps.step;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.Trust;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.log.LogCap;
import dev.sluice.settings.SecretFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SecretsAndSetupTest extends JobScriptFixture {
    @Test
    void aSecretThatIsHalfPrintedIsHeldBackAcrossARotationAndARestart() throws Exception {
        secret("KEY", "it's-$(the)-first\r\n  second line é\n");
        stage(Specs.work(List.of("KEY"), null, step("", """
                printf 'is %s' "${KEY:0:8}"; touch half
                for _ in {1..600}; do [[ -e go ]] && break; sleep 0.1; done
                echo "${KEY:8}" | sed '2s/^ */> /'
                """)));
        Process script = run();
        await().atMost(PATIENCE)
                .until(() -> Files.exists(home.resolve("half"))
                        && Files.readString(folder.resolve("log")).endsWith("$(t"));
        assertThat(folder.resolve("secrets")).doesNotExist();
        byte[] first = logs.next(job, 0, false).bytes();

        secret("KEY", "another");
        connect();
        Files.createFile(home.resolve("go"));
        ended(script);

        assertThat(first).asString(UTF_8).isEqualTo("==> A step\nis ");
        assertThat(logs.next(job, first.length, true).bytes())
                .asString(UTF_8)
                .isEqualTo("*".repeat(17) + "\r\n> " + "*".repeat(14) + "\n");
    }

    @Test
    void forkCodeGetsNoSecretWhateverItsRequestSays() throws Exception {
        secret("KEY", "precious");
        stage(Trust.FORK, Specs.work(List.of("KEY"), null, step("", "echo \"[$KEY]\"")));

        assertThat(folder.resolve("secrets")).doesNotExist();
        ended(run());
        assertThat(log()).endsWith("[]\n");
    }

    @Test
    void aSecretThatCannotBeGivenRefusesTheJobForGood() throws IOException {
        secret("LARGE", "x".repeat(70_000));
        secret("EMPTY", "\n");

        Map.of("LARGE", "larger than 64 KiB", "EMPTY", "is empty", "OTHER", "no secret OTHER")
                .forEach((name, why) -> assertThat(stage(Specs.work(List.of(name), null, step("", "true"))))
                        .isInstanceOfSatisfying(Launch.Refused.class, refused -> {
                            assertThat(refused.reason()).contains(why);
                            assertThat(refused.retryable()).isFalse();
                        }));
        assertThat(folder).doesNotExist();
    }

    @Test
    void withoutItsSealedSecretsAllOfALogIsMasked() throws Exception {
        secret("KEY", "precious");
        stage(Specs.work(List.of("KEY"), null, step("", "rm \"$SLUICE_SCRATCH/../sealed\"; echo $KEY")));

        ended(run());
        assertThat(log()).matches("\\*+");
    }

    @Test
    void theClustersSetupRunsOnceAfterItsEnvAndTheJobsEnvWins() throws Exception {
        connect(
                "echo setting up; export B=\"$A too\"; ulimit -Sn 99; folder=/nowhere; cd /",
                Map.of("A", "it's the cluster's", "C", "cluster"),
                Optional.empty(),
                LogCap.STANDARD);
        stage(Map.of("C", "job"), "echo $B $C $(ulimit -n)", "true");

        assertThat(ended(run())).isZero();
        assertThat(log()).isEqualTo("setting up\n==> A step\nit's the cluster's too job 99\n\n==> A step\n");
    }

    @Test
    void aSetupThatFailsRunsNoStep() throws Exception {
        connect("module-that-is-not-there\ntrue", Map.of(), Optional.empty(), LogCap.STANDARD);

        finish(step("continue-on-error", "echo ran"), step("when=always", "echo ran"));

        assertThat(ends()).isEqualTo("0:1:setup");
        assertThat(log()).contains("module-that-is-not-there").doesNotContain("ran\n");
    }

    private void secret(String name, String value) throws IOException {
        secretFiles.put(name, new SecretFile(name, Files.writeString(home.resolve(name), value)));
    }
}
