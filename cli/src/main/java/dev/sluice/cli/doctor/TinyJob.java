package dev.sluice.cli.doctor;

import dev.sluice.cli.Terminal;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.Reply;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.slurm.SlurmTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Runs tiny-job.sh where the cluster's jobs run, with the cluster's defaults. */
record TinyJob(ClusterSettings login, Helper helper, Departure departure, Consumer<Finding> report) {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    /** For a job that has started: its time limit, and a network disk's delay. */
    private static final Duration TIME_TO_END = Duration.ofMinutes(2);

    void run(Duration patience) {
        String runtime = login.container()
                .map(container -> container.runtime().name().toLowerCase(Locale.ROOT))
                .orElse("");
        if (login.paused()) {
            report.accept(Finding.note("job", "none was tried, since the cluster is paused"));
        } else if (login.type() == ClusterSettings.Type.HOST) {
            JobFindings.ofResult(login, call("run_here", List.of(runtime)).stdout())
                    .forEach(report);
        } else if (submit(runtime, patience)) {
            follow(patience);
        }
    }

    private boolean submit(String runtime, Duration patience) {
        SlurmOptions options;
        try {
            options = login.confine(SlurmOptions.NONE, TIME_LIMIT);
        } catch (IllegalArgumentException e) {
            report.accept(Finding.unknown(
                    "job",
                    "one with only the cluster's defaults is not allowed: " + e.getMessage(),
                    "Set defaults that are allowed, in " + JobFindings.key(login, "slurm")));
            return false;
        }
        List<String> arguments = new ArrayList<>(List.of(runtime));
        arguments.addAll(options.arguments());
        arguments.add("--time=" + SlurmTime.format(TIME_LIMIT));
        // Slurm itself then drops a job that no cancel has reached.
        arguments.add("--deadline=now+" + patience.plusMinutes(5).toMinutes() + "minutes");
        Reply submitted = call("submit", arguments);
        report.accept(
                submitted.succeeded()
                        ? Finding.ok(
                                "slurm",
                                "it takes a job"
                                        + (options.arguments().isEmpty()
                                                ? ""
                                                : " with " + String.join(" ", options.arguments())))
                        : JobFindings.ofRefusal(
                                login,
                                submitted.status(),
                                submitted.stderr(),
                                submitted.stdout().lines().toList()));
        return submitted.succeeded();
    }

    private void follow(Duration patience) {
        Instant startBy = Instant.now().plus(patience);
        boolean announced = false;
        for (Duration pause = FIRST_PAUSE;
                !departure.comesWithin(pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            JobFindings.Queued job =
                    JobFindings.Queued.parse(call("look", List.of()).stdout());
            String result = call("result", List.of()).stdout();
            boolean late = Instant.now().isAfter(job.isPending() ? startBy : startBy.plus(TIME_TO_END));
            List<Finding> findings = result.isEmpty()
                    ? JobFindings.withoutResult(login, job, late, patience).stream()
                            .toList()
                    : JobFindings.ofResult(login, result);
            if (!findings.isEmpty()) {
                findings.forEach(report);
                return;
            }
            if (!announced && job.isPending() && pause.toSeconds() >= 2) {
                announced = true;
                System.err.println(Terminal.plain("The job on " + login.name() + " waits for a node (" + job.reason()
                        + "), for up to " + patience.toSeconds() + " s"));
            }
        }
    }

    private Reply call(String verb, List<String> arguments) {
        return helper.call(verb, arguments, LoginChecks.CALL_TIME);
    }
}
