package dev.sluice.e2e.examples;

import static dev.sluice.kit.github.HostedRepository.DEFAULT_BRANCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The committed files of one folder of examples/, and ways to put them to work. */
abstract class Example {
    final Site site;
    final Map<String, String> files = new HashMap<>();
    private final String name;
    private final String pipeline;

    Example(Site site, String name, String pipeline) {
        this.site = site;
        this.name = name;
        this.pipeline = pipeline;
        Path folder = Checkout.resolve("examples/" + name);
        try (Stream<Path> all = Files.walk(folder)) {
            List<String> ignored = Files.readAllLines(folder.resolve(".gitignore"));
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String path = folder.relativize(file).toString();
                if (ignored.stream().noneMatch(path::startsWith)) {
                    files.put(path, Files.readString(file));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces what has to differ on the lab. */
    final void adapt(String text, Object onTheLab) {
        files.putAll(edited(pipelineFile(), text, onTheLab.toString()));
    }

    final String pipelineFile() {
        return ".sluice/" + pipeline + ".yml";
    }

    /** For a commit: the example's file, with one change. */
    final Map<String, String> edited(String path, String text, String replacement) {
        assertThat(files.get(path)).contains(text);
        return Map.of(path, files.get(path).replace(text, replacement));
    }

    /** For a commit: a C file whose program first prints "holding", and waits up to five minutes for the gate. */
    final Map<String, String> holding(String path, Path gate) {
        return Map.of(path, files.get(path) + """
                #include <stdio.h>
                #include <unistd.h>
                __attribute__((constructor)) static void hold(void) {
                    puts("holding");
                    fflush(stdout);
                    for (int i = 0; i < 1500 && access("%s", F_OK) != 0; i++) usleep(200000);
                }
                """.formatted(gate));
    }

    final Path closedGate() {
        return site.alpha.home().resolve("gate-" + RunId.random());
    }

    final HostedRepository host(String repository) {
        return site.github.createRepository(name + "/" + repository, files);
    }

    /** Has the example's schedule fire once, at the next full minute. */
    final RunId scheduledRun(HostedRepository repository, String cron) {
        RunId run = site.awaitRun(repository, push(repository, edited(pipelineFile(), cron, "* * * * *")));
        push(repository, files);
        return run;
    }

    final String push(HostedRepository repository, Map<String, String> change) {
        String before = repository.head(DEFAULT_BRANCH);
        String commit = repository.commit(DEFAULT_BRANCH, change);
        site.deliver(repository.pushWebhook("refs/heads/" + DEFAULT_BRANCH, before));
        return commit;
    }

    final String push(HostedPullRequest pr, Map<String, String> change) {
        String commit = pr.push(change);
        site.deliver(pr.webhook("synchronize"));
        return commit;
    }

    final RunId runByHand(HostedRepository repository, Map<String, ?> inputs) {
        return runByHand(repository, inputs, "*");
    }

    final RunId runByHand(HostedRepository repository, Map<String, ?> inputs, String jobs) {
        RunId run = site.request(
                "run", Map.of("repository", repository.name(), "pipeline", pipeline, "inputs", inputs, "jobs", jobs));
        Await.until(
                "the run is known",
                () -> site.get("/api/v1/runs/" + run, Site.ADMIN).statusCode() == 200);
        return run;
    }

    /** The run, once it has ended so and all that it left is stored. */
    final RunView ended(RunId id, RunState state) {
        RunView run = Await.until(
                "the run ends",
                () -> unhurried(id),
                view -> view.state().isFinal() && attempts(view).allMatch(RunView.Attempt::collected));
        assertThat(run.state())
                .withFailMessage(() -> "not " + state + ": " + describe(run))
                .isEqualTo(state);
        return run;
    }

    /** A dozen tests ask at once, and some runs are large. */
    private RunView unhurried(RunId id) {
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        return site.run(id);
    }

    private String describe(RunView run) {
        return run
                + attempts(run)
                        .filter(attempt -> attempt.state() != CellState.PASSED)
                        .limit(4)
                        .map(attempt ->
                                "\n" + site.get(logPath(attempt), Site.ADMIN).body())
                        .collect(Collectors.joining());
    }

    final Check concluded(HostedRepository repository, String commit, String check, String conclusion) {
        return repository.awaitCheck(commit, check, state -> conclusion.equals(state.conclusion()));
    }

    static Stream<RunView.Attempt> attempts(RunView run) {
        return run.cells().stream().flatMap(cell -> cell.attempts().stream());
    }

    static RunView.Cell cell(RunView run, String name) {
        return run.cells().stream()
                .filter(cell -> cell.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no cell " + name + " in " + run));
    }

    static RunView.Attempt onlyAttempt(RunView run, String name) {
        List<RunView.Attempt> attempts = cell(run, name).attempts();
        assertThat(attempts).hasSize(1);
        return attempts.get(0);
    }

    final String log(RunView.Attempt attempt) {
        return Await.until("the log is complete", () -> site.get(logPath(attempt), Site.ADMIN), Site::isComplete)
                .body();
    }

    private static String logPath(RunView.Attempt attempt) {
        return "/api/v1/runs/" + attempt.id().run() + "/logs/" + attempt.id();
    }

    final HttpResponse<String> artifact(RunView.Attempt attempt, String path) {
        return site.get("/api/v1/runs/" + attempt.id().run() + "/artifacts/" + attempt.id() + "/" + path, Site.ADMIN);
    }

    /** Slurm's own record of the attempt's job. */
    static String slurmJob(LabCluster cluster, RunView.Attempt attempt) {
        return cluster.asAdmin("scontrol", "--oneliner", "show", "job", attempt.slurmJob());
    }
}
