package dev.sluice.admission.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunState;
import dev.sluice.events.StepKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Each attempt's verdict is fixed by a seed. However its events are shuffled and repeated, the run must end the same. */
class AnyOrderTest {
    private static final List<CellState> VERDICTS = List.of(
            CellState.PASSED,
            CellState.PASSED,
            CellState.PASSED,
            CellState.PASSED,
            CellState.INFRA_ERROR,
            CellState.FAILED,
            CellState.BUILD_FAILED,
            CellState.TIMED_OUT);

    @Property(seed = "7", tries = 200)
    void anyOrderAndRepetitionOfEventsTakesARunToTheSameEnd(@ForAll long pipeline, @ForAll long shuffle) {
        String jobs = jobs(new Random(pipeline), false);
        Simulation orderly = play(jobs, pipeline, Optional.empty());
        Simulation shuffled = play(jobs, pipeline, Optional.of(new Random(shuffle)));
        assertThat(shuffled.progress.cells()).as(jobs).isEqualTo(orderly.progress.cells());
        assertThat(shuffled.progress.state()).isEqualTo(orderly.progress.state());
    }

    /** Which siblings it catches in time is a race by nature. What it makes of the run is not. */
    @Property(seed = "7", tries = 200)
    void withFailFastTheOrderNeverDecidesWhetherARunPasses(@ForAll long pipeline, @ForAll long shuffle) {
        String jobs = jobs(new Random(pipeline), true);
        assertThat(play(jobs, pipeline, Optional.of(new Random(shuffle)))
                                .progress
                                .state()
                        == RunState.PASSED)
                .as(jobs)
                .isEqualTo(play(jobs, pipeline, Optional.empty()).progress.state() == RunState.PASSED);
    }

    private static String jobs(Random random, boolean failFast) {
        StringBuilder jobs = new StringBuilder();
        for (int job = 0, count = 1 + random.nextInt(5); job < count; job++) {
            List<String> needs = IntStream.range(0, job)
                    .filter(earlier -> random.nextBoolean())
                    .mapToObj(earlier -> "j" + earlier)
                    .toList();
            jobs.append(
                    "j%d: {needs: %s, when: %s, gate: %s, matrix: {n: %s}, max-parallel: %d, fail-fast: %s, STEPS}\n"
                            .formatted(
                                    job,
                                    needs,
                                    needs.isEmpty()
                                            ? "success"
                                            : pick(random, List.of("success", "success", "failure", "always")),
                                    failFast ? "all" : pick(random, List.of("all", "build", "none")),
                                    pick(random, List.of("[1]", "[1, 2, 3]")),
                                    1 + random.nextInt(3),
                                    failFast));
        }
        return jobs.toString();
    }

    private static Simulation play(String jobs, long seed, Optional<Random> shuffle) {
        Simulation run = Simulation.begun(jobs);
        List<ResultEvent> pending = new ArrayList<>();
        List<ResultEvent> heard = new ArrayList<>();
        Set<AttemptId> requested = new HashSet<>();
        do {
            for (AttemptRequested request : run.sent(AttemptRequested.class)) {
                AttemptId attempt = request.attempt();
                if (requested.add(attempt)) {
                    if (attempt.number() > 1) {
                        assertThat(heard)
                                .contains(new AttemptCollected(
                                        new AttemptId(attempt.run(), attempt.cell(), attempt.number() - 1)));
                    }
                    pending.addAll(life(attempt, seed));
                }
            }
            ResultEvent next = pending.remove(
                    (int) shuffle.map(random -> random.nextInt(pending.size())).orElse(0));
            heard.add(next);
            run.hear(next);
            shuffle.ifPresent(random -> run.apply(pick(
                    random,
                    List.of(new Stimulus.Result(pick(random, heard)), new Stimulus.Alarm(), new Stimulus.Begin()))));
        } while (!run.progress.hasSettled());
        List<RunChanged> versions = run.sent(RunChanged.class);
        assertThat(versions).map(RunChanged::version).doesNotHaveDuplicates().isSorted();
        assertThat(versions)
                .filteredOn(change -> change.state().isFinal())
                .containsExactly(versions.get(versions.size() - 1));
        return run;
    }

    private static List<ResultEvent> life(AttemptId attempt, long seed) {
        SplittableRandom luck = new SplittableRandom(seed + attempt.cell() * 10L + attempt.number());
        return List.of(
                new AttemptStarted(attempt, "a1", Instant.EPOCH),
                Simulation.finished(
                        attempt, VERDICTS.get(luck.nextInt(VERDICTS.size())), StepKind.TEST, Map.of("k", "v")),
                new AttemptCollected(attempt));
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
