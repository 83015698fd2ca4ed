package dev.sluice.admission.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import dev.sluice.yaml.Parsed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run in memory, from a pipeline's text. Tests play the scheduler. */
final class Simulation {
    static final RunId RUN = RunId.random();
    private static final Placement CLUSTERS = clusters();

    final RunPlan plan;
    final List<Event> events = new ArrayList<>();
    Progress progress;
    Instant now = Instant.EPOCH;

    /** @param jobs the jobs: section, in which STEPS stands for any steps */
    Simulation(String jobs, Trust trust) {
        this("", jobs, trust);
    }

    Simulation(String sections, String jobs, Trust trust) {
        Sha sha = new Sha("a".repeat(40));
        byte[] text = (sections + "on: {manual: }\ntimeout: 2h\njobs:\n"
                        + jobs.replace("STEPS", "steps: [{run: x}]").indent(2))
                .getBytes(UTF_8);
        assertThat(PipelineFile.parse("p.yml", text)).isInstanceOf(Parsed.Valid.class);
        plan = RunPlan.again(new RunOrder(
                RUN,
                new Repository("acme/rocket", 1L),
                URI.create("https://example.org/r.git"),
                sha,
                trust,
                "p",
                "p.yml",
                "p",
                new EventFacts(Trigger.MANUAL, null, null, sha, "ops", false, List.of()),
                RunOrder.Choices.of(Map.of()),
                Map.of("p.yml", text),
                now,
                false,
                null,
                Map.of()));
        progress = Progress.before(Collections.nCopies(plan.plan().cells().size(), Cell.WAITING), null);
    }

    static Simulation begun(String jobs) {
        Simulation run = new Simulation(jobs, Trust.BRANCH);
        run.apply(new Stimulus.Begin());
        return run;
    }

    private static Placement clusters() {
        try {
            Path file = Files.writeString(Files.createTempFile("sluice", ".yml"), """
                    clusters:
                      small: {root: /a, labels: [gpu], allow: {max-nodes: 2}}
                      large: {root: /b, labels: [gpu], allow: {max-nodes: 8}, forks-share-account: true}
                    """);
            Settings settings = SettingsFile.load(file, Map.of());
            Files.delete(file);
            return new Placement(List.copyOf(settings.clusters().values()), Set.of("TOKEN"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<String> obstacle() {
        return CLUSTERS.obstacle(plan);
    }

    /** Through JSON, as the database does it. */
    List<Event> apply(Stimulus stimulus) {
        Advance.Outcome outcome = Advance.advance(plan, CLUSTERS, progress, stimulus, now);
        RunMemo.Moved memo = Json.read(
                Json.write(RunMemo.Moved.between(RUN, progress, outcome.progress(), now)), RunMemo.Moved.class);
        assertThat(memo.applyTo(progress))
                .as("what a restored database would recall")
                .isEqualTo(outcome.progress());
        progress = Json.read(Json.write(outcome.progress()), Progress.class);
        events.addAll(outcome.events());
        return outcome.events();
    }

    List<Event> hear(ResultEvent result) {
        return apply(new Stimulus.Result(result));
    }

    /** The newest attempt of the cell finishes, and is collected. */
    void end(int cell, CellState verdict) {
        end(finished(newest(cell), verdict, StepKind.TEST, Map.of()));
    }

    void end(AttemptFinished finished) {
        hear(finished);
        hear(new AttemptCollected(finished.attempt()));
    }

    static AttemptFinished finished(AttemptId attempt, CellState verdict, StepKind in, Map<String, String> outputs) {
        return new AttemptFinished(
                attempt,
                verdict,
                "why",
                verdict == CellState.INFRA_ERROR,
                in,
                outputs,
                null,
                Instant.EPOCH,
                "n" + attempt.number(),
                null);
    }

    AttemptId newest(int cell) {
        return new AttemptId(RUN, cell, progress.cells().get(cell).attempts());
    }

    <E> List<E> sent(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The cells' states, and then the run's. */
    String states() {
        return progress.cells().stream().map(cell -> cell.state().word()).collect(joining(" ")) + " = "
                + progress.state().word();
    }
}
