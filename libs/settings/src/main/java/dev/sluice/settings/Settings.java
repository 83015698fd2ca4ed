package dev.sluice.settings;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operator's sluice.yml. It names secret files but holds no secret, so each service loads only its own. */
public record Settings(
        Optional<URI> publicUrl,
        Optional<GitHubSettings> github,
        List<ApiToken> apiTokens,
        Map<String, ClusterSettings> clusters,
        List<RepositorySettings> repositories,
        Duration retention,
        Optional<S3Settings> s3) {
    public static final Duration DEFAULT_RETENTION = Duration.ofDays(30);

    /** The settings of a served repository. Its own entry wins over owner/*. */
    public Optional<RepositorySettings> repository(String name) {
        return repositories.stream()
                .filter(entry -> entry.pattern().matches(name))
                .min(Comparator.comparing(entry -> entry.pattern().isWildcard()));
    }

    /** The clusters that a repository may use, in order of preference. None if it is not served. */
    public List<ClusterSettings> clustersOf(String repository) {
        return repository(repository).stream()
                .flatMap(entry -> entry.clusters().stream())
                .map(name -> requireNonNull(clusters.get(name)))
                .toList();
    }

    public boolean hasPublicPages(String repository) {
        return repository(repository)
                .filter(entry -> entry.pages() == RepositorySettings.Pages.PUBLIC)
                .isPresent();
    }

    public List<SecretFile> secretFiles() {
        List<SecretFile> files = new ArrayList<>();
        github.ifPresent(app -> files.addAll(List.of(app.privateKey(), app.webhookSecret())));
        s3.ifPresent(bucket -> files.add(bucket.secretKey()));
        apiTokens.forEach(token -> files.add(token.file()));
        clusters.values().stream()
                .flatMap(cluster -> cluster.logins().stream())
                .forEach(login -> login.ssh().ifPresent(ssh -> files.addAll(ssh.files())));
        repositories.forEach(repository -> files.addAll(repository.secrets().values()));
        return files;
    }
}
