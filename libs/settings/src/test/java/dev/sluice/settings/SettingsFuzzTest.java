package dev.sluice.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fuzz.Fuzz;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsFuzzTest {
    private static final String FILE = """
            public-url: https://ci.example.org/
            retention: 30d
            github: {app-id: "${APP}", private-key-file: app.pem, webhook-secret-file: /run/webhook}
            s3: {endpoint: "https://s3.example.org/a", bucket: b, access-key-id: k, secret-key-file: s}
            api-tokens:
              ops: {token-file: ops.token, role: run, repositories: [acme/*]}
            clusters:
              ruby:
                labels: [gfx950]
                ssh: &ssh {host: login, user: ci, port: 22, key-file: key, known-hosts-file: known_hosts}
                root: /apps/sluice/
                fork-login:
                  ssh: {<<: *ssh, user: forks, jump: *ssh}
                  root: /apps/forks
                slurm: {partition: gpu}
                allow: {max-nodes: 4, max-time: 2h}
                container: {runtime: apptainer, mounts: ["/data:/data:ro"]}
                env: {A: b}
              desk: {type: host, slots: 2, root: /srv/sluice, keep-failed: 0, cache-size: 1.5T}
            repositories:
              acme/*: {clusters: [desk]}
              acme/rocket:
                clusters: [ruby, desk]
                secrets: {TOKEN: {file: token}}
                download-from: ["https://dl.test/pub/"]
            """;

    @Test
    void anyFileGivesSettingsOrFaultsWithTheirPlaces(@TempDir Path folder) {
        Path file = folder.resolve("sluice.yml");
        Fuzz.of(FILE)
                .with("${APP}", "$${APP}", "${NONE}", "[]", "{}", "''", "*ssh", "\"/\\ud800\"", "\"\\0\"", "..", "/")
                .upTo(Yaml.MAX_BYTES)
                .check(300, text -> {
                    try {
                        SettingsFile.load(Files.write(file, text.getBytes(UTF_8)), Map.of("APP", "12"));
                        return true;
                    } catch (InvalidSettings refusal) {
                        assertThat(refusal.getMessage()).startsWith(file + ":");
                        return false;
                    }
                });
    }

    @Test
    void anyNodeListOrCountIsWithinTheLimitOrExceedsIt() {
        List<SbatchOption> counted = List.of(SbatchOption.NODELIST, SbatchOption.CONSTRAINT, SbatchOption.GPUS);
        Fuzz.of("a[1-3,07],b", "r[1-2]n[1-2]", "[a*2&b*1]", "mi300:2,4")
                .upTo(8_100)
                .check(1_000, text -> {
                    boolean within = false;
                    for (SbatchOption option : counted) {
                        within |= isWithin(option, text);
                    }
                    return within;
                });
    }

    private static boolean isWithin(SbatchOption option, String text) {
        SlurmOptions asked;
        try {
            asked = new SlurmOptions(Map.of(option, text));
        } catch (IllegalArgumentException misshapen) {
            return false;
        }
        try {
            assertThat(NodeCount.within(8, asked)).isEqualTo(asked);
            return true;
        } catch (Allowance.Exceeded refusal) {
            return false;
        }
    }
}
