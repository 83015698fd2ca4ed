package dev.sluice.cli.doctor;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description =
                "Checks the GitHub App, the clusters and the bucket, and says how to mend each fault. Runs one tiny job for each login.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:all is well",
            "1:a check failed",
            "2:bad usage or settings",
            "3:something could not be checked",
            "130:interrupted"
        })
public final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--config", paramLabel = "FILE", description = "The operator's settings. Default: ./sluice.yml.")
    private Path config = Path.of("sluice.yml");

    @Option(names = "--cluster", paramLabel = "NAME", description = "Checks that cluster, and nothing else.")
    private @Nullable String only;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "How long the tiny job may wait for a node. Default: ${DEFAULT-VALUE}.")
    private String wait = "2m";

    private final Departure departure = new Departure();

    /** Checks that run one after the other, beside those of other parts. */
    private record Part(String title, List<Finding> findings, CompletableFuture<Void> done) {
        static Part start(String title, Consumer<Consumer<Finding>> checks) {
            List<Finding> findings = new CopyOnWriteArrayList<>();
            return new Part(
                    title,
                    findings,
                    CompletableFuture.runAsync(
                            () -> checks.accept(findings::add), work -> new Thread(work, title).start()));
        }

        void print() {
            System.out.println(title);
            findings.stream().flatMap(Finding::lines).forEach(System.out::println);
        }
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        if (!Files.exists(config)) {
            throw Failure.usage("there is no " + config + ". sluice setup writes one, and --config names another");
        }
        List<Part> parts = start(SettingsFile.load(config, System.getenv()), patience());
        Deque<Part> unprinted = new ArrayDeque<>(parts);
        try {
            while (!unprinted.isEmpty()) {
                unprinted.element().done().get();
                unprinted.remove().print();
            }
        } catch (InterruptedException e) {
            System.err.println("Interrupted. Taking back what the checks have made");
            throw e;
        } finally {
            departure.announce();
            unprinted.forEach(Part::print);
        }
        return conclude(parts.stream()
                .flatMap(part -> part.findings().stream())
                .map(Finding::status)
                .toList());
    }

    private Duration patience() {
        try {
            return Scalars.duration(wait);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--wait: " + e.getMessage());
        }
    }

    private List<Part> start(Settings settings, Duration patience) {
        if (only != null && !settings.clusters().containsKey(only)) {
            throw Failure.usage("unknown cluster "
                    + Suggestion.describe(only, List.copyOf(settings.clusters().keySet())));
        }
        List<Part> parts = new ArrayList<>();
        if (only == null) {
            parts.add(
                    Part.start("Settings", report -> SettingsChecks.of(settings).forEach(report)));
            settings.github()
                    .ifPresent(github -> parts.add(
                            Part.start("GitHub", report -> new GitHubChecks(settings, github, report).run())));
            settings.s3()
                    .ifPresent(s3 -> parts.add(Part.start(
                            "S3", report -> departure.holdFor(() -> report.accept(BucketCheck.of(config, s3))))));
        }
        settings.clusters().values().stream()
                .filter(cluster -> only == null || cluster.name().equals(only))
                .flatMap(cluster -> cluster.logins().stream())
                .forEach(login -> parts.add(Part.start(
                        "Cluster " + login.name(),
                        report -> new LoginChecks(login, patience, departure, report).run())));
        return parts;
    }

    private static int conclude(List<Finding.Status> all) {
        Finding.Status worst = all.stream().max(Comparator.naturalOrder()).orElse(Finding.Status.OK);
        System.out.println(
                worst.exit == Exit.OK
                        ? "\nAll is well."
                        : "\n%s failed, and %s could not be checked. Checks that depend on those were left out."
                                .formatted(
                                        Collections.frequency(all, Finding.Status.FAILED),
                                        Collections.frequency(all, Finding.Status.UNKNOWN)));
        return worst.exit.status();
    }
}
