package dev.sluice.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.events.Work;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sluice.yml. In any value, ${NAME} stands for a variable of the environment, and $${NAME} for itself. */
public final class SettingsFile {
    private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{(\\w+)}");

    private final Path folder;

    private SettingsFile(Path folder) {
        this.folder = folder;
    }

    /** Throws {@link InvalidSettings} with every fault. */
    public static Settings load(Path file, Map<String, String> environment) {
        SettingsFile reader =
                new SettingsFile(requireNonNull(file.toAbsolutePath().getParent()));
        Parsed<Settings> parsed = Yaml.read(
                file.toString(), bytes(file), text -> expand(text, environment), root -> root.object(reader::settings));
        if (parsed instanceof Parsed.Invalid<Settings> invalid) {
            throw new InvalidSettings(
                    invalid.faults().stream().map(Fault::toString).collect(joining("\n")));
        }
        return ((Parsed.Valid<Settings>) parsed).value();
    }

    private static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(Yaml.MAX_BYTES + 1);
        } catch (IOException e) {
            throw new InvalidSettings(
                    "cannot read " + file + " (" + e.getClass().getSimpleName() + ")");
        }
    }

    private static String expand(String text, Map<String, String> environment) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String value = variable.group(1).isEmpty()
                    ? environment.get(variable.group(2))
                    : variable.group().substring(1);
            if (value == null) {
                throw new IllegalArgumentException("the environment has no " + variable.group(2));
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private Settings settings(Fields file) {
        List<Value.Entry> clusterEntries = file.get("clusters").entries();
        List<String> clusterNames =
                clusterEntries.stream().map(Value.Entry::name).toList();
        Map<String, ClusterSettings> clusters = new LinkedHashMap<>();
        ClusterSection section = new ClusterSection(folder);
        clusterEntries.forEach(entry -> section.read(entry).ifPresent(cluster -> clusters.put(entry.name(), cluster)));
        return new Settings(
                file.get("public-url").as(SettingsFile::site),
                file.get("github").optionalObject(this::github),
                file.get("api-tokens").entries().stream()
                        .flatMap(entry -> entry.value().object(fields -> token(entry.name(), fields)).stream())
                        .toList(),
                clusters,
                repositories(file.get("repositories"), clusterNames),
                file.get("retention").as(SettingsFile::retention).orElse(Settings.DEFAULT_RETENTION),
                file.get("s3").optionalObject(this::s3));
    }

    private static Duration retention(String text) {
        Duration time = Scalars.duration(text);
        if (time.compareTo(Duration.ofHours(1)) < 0) {
            throw Scalars.expected("a time of at least 1h", text);
        }
        return time;
    }

    private S3Settings s3(Fields s3) {
        return new S3Settings(
                s3.get("endpoint").as(SettingsFile::url),
                s3.get("region").as(text -> text).orElse("us-east-1"),
                s3.required("bucket").as(text -> text).orElse(""),
                s3.required("access-key-id").as(text -> text).orElse(""),
                SecretFile.named(s3, "s3", "secret-key-file", folder));
    }

    private GitHubSettings github(Fields github) {
        return new GitHubSettings(
                github.required("app-id").integer(1, Integer.MAX_VALUE).orElse(0),
                SecretFile.named(github, "github", "private-key-file", folder),
                SecretFile.named(github, "github", "webhook-secret-file", folder),
                github.get("api-url").as(SettingsFile::url).orElse(URI.create("https://api.github.com")),
                github.get("web-url").as(SettingsFile::url).orElse(URI.create("https://github.com")));
    }

    private ApiToken token(String name, Fields token) {
        Value repositories = token.get("repositories");
        if (token.has("repositories") && repositories.items().isEmpty()) {
            repositories.fault("name at least one, or leave the key out to allow all");
        }
        return new ApiToken(
                name,
                SecretFile.named(token, "api-tokens." + name, "token-file", folder),
                token.required("role").oneOf(ApiToken.Role.class).orElse(ApiToken.Role.READ),
                repositories.list(item -> item.as(RepositoryPattern::new)));
    }

    private List<RepositorySettings> repositories(Value section, List<String> clusters) {
        List<RepositorySettings> repositories = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Value.Entry entry : section.entries()) {
            if (!seen.add(entry.name().toLowerCase(Locale.ROOT))) {
                entry.key().fault("'" + entry.name() + "' is listed twice; case does not count");
            }
            entry.key()
                    .as(RepositoryPattern::new)
                    .flatMap(pattern -> entry.value().object(fields -> repository(pattern, fields, clusters)))
                    .ifPresent(repositories::add);
        }
        return repositories;
    }

    private RepositorySettings repository(RepositoryPattern pattern, Fields repository, List<String> clusters) {
        return new RepositorySettings(
                pattern,
                repository
                        .required("clusters")
                        .list(item -> item.as(name -> {
                            if (!clusters.contains(name)) {
                                throw new IllegalArgumentException(
                                        "unknown cluster " + Suggestion.describe(name, clusters));
                            }
                            return name;
                        })),
                repository
                        .get("pipelines-from")
                        .oneOf(RepositorySettings.PipelinesFrom.class)
                        .orElse(RepositorySettings.PipelinesFrom.TESTED_COMMIT),
                repository.get("kafka-requests").bool().orElse(false),
                secrets("repositories." + pattern.text() + ".secrets.", repository.get("secrets")),
                repository.get("download-from").list(place -> place.as(SettingsFile::downloadPlace)),
                repository.get("reads").list(other -> other.as(RepositoryPattern::new)),
                repository.get("pages").oneOf(RepositorySettings.Pages.class).orElse(RepositorySettings.Pages.PRIVATE));
    }

    private Map<String, SecretFile> secrets(String path, Value section) {
        Map<String, SecretFile> secrets = new LinkedHashMap<>();
        for (Value.Entry entry : section.entries()) {
            entry.key().as(Work::checkedVariable);
            entry.value()
                    .object(secret -> SecretFile.named(secret, path + entry.name(), "file", folder))
                    .ifPresent(file -> secrets.put(entry.name(), file));
        }
        return secrets;
    }

    private static URI url(String text) {
        if (!text.matches("https?://[^\\s?#@/]+(/[^\\s?#]*)?")) {
            throw Scalars.expected("a URL such as https://example.org", text);
        }
        return URI.create(text.replaceFirst("/+$", ""));
    }

    /** The pages' links and cookies start at the root. */
    private static URI site(String text) {
        URI site = url(text);
        if (!site.getRawPath().isEmpty()) {
            throw Scalars.expected("a URL with no path, such as https://ci.example.org", text);
        }
        return site;
    }

    private static URI downloadPlace(String text) {
        URI place = url(text);
        if (place.getHost() == null || place.getPath().matches("(.*/)?\\.{1,2}(/.*)?")) {
            throw Scalars.expected("a URL with a host name, and no . or .. in its path", text);
        }
        return place;
    }
}
