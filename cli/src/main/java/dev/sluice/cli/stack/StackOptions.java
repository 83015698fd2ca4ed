package dev.sluice.cli.stack;

import dev.sluice.cli.Failure;
import dev.sluice.embedded.Secrets;
import dev.sluice.events.Json;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the embedded stack keeps its data, and which settings it takes. */
public final class StackOptions {
    public static final String DATA_HELP = "The embedded stack's data. Default: sluice in the XDG state folder.";

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The operator's settings. Default: ./sluice.yml, or without it one cluster, local.")
    private @Nullable Path config;

    @Option(names = "--data", paramLabel = "DIR", description = DATA_HELP)
    private @Nullable Path data;

    public boolean anyGiven() {
        return config != null || data != null;
    }

    public Optional<Path> givenConfig() {
        return Optional.ofNullable(config).map(file -> file.toAbsolutePath().normalize());
    }

    public Optional<Path> givenData() {
        return Optional.ofNullable(data).map(Path::toAbsolutePath);
    }

    public StackFolder folder() {
        return folder(data);
    }

    public static StackFolder folder(@Nullable Path data) {
        Path folder = (data != null ? data : stateHome().resolve("sluice"))
                .toAbsolutePath()
                .normalize();
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw Failure.usage("cannot use " + folder + " as the data folder ("
                    + e.getClass().getSimpleName() + "). See --data");
        }
        return new StackFolder(folder);
    }

    /** The settings file, with all in it that can be checked offline found right. */
    public Path checkedConfig() throws IOException {
        Path nearby = Path.of("sluice.yml").toAbsolutePath();
        Path file = givenConfig().isPresent()
                ? givenConfig().get()
                : Files.exists(nearby) ? nearby : writeDefault(folder());
        SettingsFile.load(file, System.getenv()).secretFiles().forEach(SecretFile::read);
        return file;
    }

    private static Path writeDefault(StackFolder folder) throws IOException {
        String root = new String(Json.write(folder.part("local").toString()), StandardCharsets.UTF_8);
        int slots = Math.max(2, Runtime.getRuntime().availableProcessors());
        return Secrets.write(folder.part("run").resolve("default.yml"), """
                # Written at each start that is given no sluice.yml.
                clusters:
                  local: {type: host, root: %s, slots: %s}
                """.formatted(root, slots));
    }

    private static Path stateHome() {
        String xdg = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        return xdg.startsWith("/")
                ? Path.of(xdg)
                : Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local/state");
    }
}
