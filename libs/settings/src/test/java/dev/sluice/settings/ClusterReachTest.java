package dev.sluice.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterReachTest {
    private static final String FULL = """
            clusters:
              ruby:
                root: /apps/sluice
                ssh:
                  host: login
                  user: ci
                  key-file: key
                  passphrase-file: phrase
                  known-hosts-file: hosts
                  forced-command: true
                  jump: {host: gate, user: ci, key-file: gate-key, known-hosts-file: hosts}
                forks-share-account: true
                setup: export PATH=/opt/bin:${PATH}:${UNKNOWN}
                env: {SITE: "${PATH}"}
                paused: true
                max-submitted: 50
                container: {runtime: pyxis, mounts: [/data], options: [--container-writable]}
              desk: {type: host, root: /srv/sluice}
            """;

    @TempDir
    Path folder;

    private Settings load(String text) throws IOException {
        return SettingsFile.load(Files.writeString(folder.resolve("sluice.yml"), text), Map.of("PATH", "/service"));
    }

    @Test
    void bothLoginsHaveTheSettingsAndOnlySetupIsNotExpanded() throws IOException {
        assertThat(load(FULL).clusters().get("ruby").logins()).hasSize(2).allSatisfy(login -> {
            assertThat(login.setup()).isEqualTo("export PATH=/opt/bin:${PATH}:${UNKNOWN}");
            assertThat(login.env()).isEqualTo(Map.of("SITE", "/service"));
            assertThat(login.paused()).isTrue();
            assertThat(login.maxSubmitted()).isEqualTo(50);
            assertThat(login.container())
                    .contains(new ContainerSettings(
                            ContainerSettings.Runtime.PYXIS, List.of("/data"), List.of("--container-writable")));
        });
    }

    @Test
    void thePassphraseAndTheJumpHostsFilesCountAmongTheSecretFiles() throws IOException {
        assertThat(load(FULL).secretFiles())
                .map(SecretFile::key)
                .contains("clusters.ruby.ssh.passphrase-file", "clusters.ruby.ssh.jump.key-file");
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            paused: true         | paused: later                     | clusters.ruby.paused:
            max-submitted: 50    | max-submitted: 0                  | clusters.ruby.max-submitted:
            type: host,          | type: host, max-submitted: 5,     | 'max-submitted' has no meaning for type: host
            type: host,          | type: host, setup: [a, b],        | clusters.desk.setup: expected text
            SITE:                | SLUICE_SHA:                       | clusters.ruby.env: expected a variable's name
            SITE:                | A-B:                              | clusters.ruby.env: expected a variable's name
            runtime: pyxis,      | ``                                | clusters.ruby.container: 'runtime' is missing
            runtime: pyxis       | runtime: lxc                      | clusters.ruby.container.runtime: unknown value 'lxc'
            [/data]              | [data]                            | clusters.ruby.container.mounts[0]: a mount is
            --container-writable | -v /etc                           | clusters.ruby.container.options[0]: an option is
            type: host,          | type: host, container: {runtime: pyxis}, | clusters.desk.container.runtime: pyxis is a part of Slurm
            host: gate,          | ``                                | clusters.ruby.ssh.jump: 'host' is missing
            host: gate,          | host: gate, forced-command: true, | 'forced-command' has no meaning for a jump host
            file: phrase         | `file: `                          | clusters.ruby.ssh: 'passphrase-file' is missing
            """)
    void aFaultNamesItsKey(String right, String wrong, String fault) {
        assertThatThrownBy(() -> load(FULL.replace(right, wrong)))
                .isInstanceOf(InvalidSettings.class)
                .hasMessageContaining(fault);
    }
}
