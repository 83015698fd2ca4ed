package dev.sluice.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
    private static final String FULL = """
            public-url: https://ci.example.org/
            github: {app-id: "${APP}", private-key-file: app.pem, webhook-secret-file: /run/webhook}
            api-tokens:
              ops: {token-file: ops.token, role: run, repositories: [acme/*]}
            clusters:
              ruby:
                labels: [gfx950]
                ssh: {host: login, user: ci, key-file: key, known-hosts-file: known_hosts}
                root: /apps/sluice/
                slurm: {partition: gpu}
              desk: {type: host, slots: 2, root: /srv/sluice, keep-failed: 0, cache-size: 1.5T}
            repositories:
              acme/*: {clusters: [desk]}
              acme/rocket: {clusters: [ruby, desk], reads: [tools/*], download-from: ["https://dl.test/pub/"]}
            """;

    @TempDir
    Path folder;

    private Settings load(String text) throws IOException {
        return SettingsFile.load(Files.writeString(folder.resolve("sluice.yml"), text), Map.of("APP", "12"));
    }

    @Test
    void valuesComeFromTheEnvironmentAndPathsFromTheFilesFolder() throws IOException {
        Settings settings = load(FULL);
        GitHubSettings github = settings.github().orElseThrow();
        assertThat(github.appId()).isEqualTo(12);
        assertThat(github.privateKey()).isEqualTo(new SecretFile("github.private-key-file", folder.resolve("app.pem")));
        assertThat(settings.publicUrl()).contains(URI.create("https://ci.example.org"));
        assertThat(settings.clusters().get("ruby").root()).isEqualTo("/apps/sluice");
        assertThat(settings.clusters().get("ruby").slurm().arguments()).containsExactly("--partition=gpu");
    }

    @Test
    void aClustersCreditIsOneLine() throws IOException {
        assertThat(load(FULL.replace("slots: 2", "credit: Thanks to the Centre"))
                        .clusters()
                        .get("desk")
                        .credit())
                .contains("Thanks to the Centre");
        assertThatThrownBy(() -> load(FULL.replace("slots: 2", "credit: \"a\\nb\"")))
                .hasMessageContaining("one line of up to 500 characters");
    }

    @Test
    void provisioningHasSafeDefaults() throws IOException {
        Settings settings = load(FULL);
        assertThat(settings.clusters().get("ruby").keepFailed()).hasHours(72);
        assertThat(settings.clusters().get("ruby").cacheSize()).isEmpty();
        assertThat(settings.clusters().get("desk").keepFailed()).isZero();
        assertThat(settings.clusters().get("desk").cacheSize()).contains(3L << 39);
        assertThat(settings.repository("acme/other").orElseThrow().downloadFrom())
                .isEmpty();
        RepositorySettings rocket = settings.repository("acme/rocket").orElseThrow();
        assertThat(rocket.downloadFrom()).containsExactly(URI.create("https://dl.test/pub"));
        assertThat(rocket.reads()).containsExactly(new RepositoryPattern("tools/*"));
    }

    @Test
    void onlyListedRepositoriesHaveClustersAndAnOwnEntryWins() throws IOException {
        Settings settings = load(FULL);
        assertThat(settings.clustersOf("ACME/Rocket"))
                .map(ClusterSettings::name)
                .containsExactly("ruby", "desk");
        assertThat(settings.clustersOf("acme/other")).map(ClusterSettings::name).containsExactly("desk");
        assertThat(settings.clustersOf("acme2/rocket")).isEmpty();
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            public-url      | public_url     | sluice.yml:1:1: unknown key 'public_url'; did you mean 'public-url'?
            ci.example.org/ | example.org/ci | public-url: expected a URL with no path
            ${APP}          | ${NOPE}        | github.app-id: the environment has no NOPE
            role: run       | role: root     | api-tokens.ops.role: unknown value 'root'
            [acme/*]}       | []}            | api-tokens.ops.repositories: name at least one
            user: ci,       | ``             | clusters.ruby.ssh: 'user' is missing
            /apps/sluice/   | apps           | clusters.ruby.root: expected an absolute path
            /apps/sluice/   | /              | clusters.ruby.root: expected an absolute path
            partition: gpu  | uid: 0         | 'uid' cannot be set
            type: host,     | ``             | 'slots' is only for type: host
            slots: 2        | `ssh: `        | clusters.desk.ssh: 'host' is missing
            1.5T            | 500            | clusters.desk.cache-size: expected a size such as
            test/pub/       | test/pub/..    | download-from[0]: expected a URL with a host name
            https://dl      | ftp://dl       | download-from[0]: expected a URL
            [ruby, desk]    | [rubi]         | unknown cluster 'rubi'; did you mean 'ruby'?
            """)
    void aFaultNamesItsKey(String right, String wrong, String fault) {
        assertThatThrownBy(() -> load(FULL.replace(right, wrong)))
                .isInstanceOf(InvalidSettings.class)
                .hasMessageContaining(fault);
    }
}
