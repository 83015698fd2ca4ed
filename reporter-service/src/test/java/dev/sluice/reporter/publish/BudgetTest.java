package dev.sluice.reporter.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.ExternalId;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.logs.Excerpt;
import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.GivenEvidence;
import dev.sluice.reporter.report.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plays runs of any length on a clock of its own, with a round at each event and at each of the budget's alarms. */
class BudgetTest {
    private static final Instant START = Instant.parse("2027-01-04T12:00:00Z");
    private static final RunId RUN = new RunId("0123456789ab");

    @ParameterizedTest(name = "{0} s, failing {1}, together {2}")
    @CsvSource({
        "60,false,false",
        "60,true,true",
        "900,true,false",
        "900,false,true",
        "14400,true,true",
        "14400,false,false",
        "86400,true,false"
    })
    void aBuildAndAHundredAndOneCellsCostAtMostThirtyWrites(int seconds, boolean failing, boolean together) {
        Random random = new Random(seconds);
        List<Life> lives =
                new ArrayList<>(List.of(new Life("build", 0, seconds / 20, seconds / 10, seconds / 10 + 1, false)));
        for (int cell = 0; cell < 101; cell++) {
            int start = seconds / 10 + 1 + random.nextInt(seconds / 2);
            int end = together ? seconds : start + 1 + random.nextInt(seconds - start);
            lives.add(new Life(
                    "job" + cell % 5,
                    seconds / 10,
                    start,
                    end,
                    end + 1 + random.nextInt(120),
                    failing && cell % 7 == 0));
        }
        Play play = new Play(lives).toItsEnd();

        assertThat(play.writes).hasSizeBetween(18, 30);
        assertThat(play.writes).filteredOn(write -> write.second() == 0).hasSize(8);
        assertThat(play.pipelineWrites())
                .contains(lives.stream().mapToInt(Life::end).max().orElseThrow());
        assertThat(play.shown.values()).anyMatch(text -> text.contains("Tests:") == failing);
    }

    @Test
    void aShortJobCostsSixWritesAndALongOneNoMoreThanTen() {
        assertThat(new Play(List.of(new Life("test", 0, 1, 1, 2, false))).toItsEnd().writes)
                .hasSize(6);
        assertThat(new Play(List.of(new Life("test", 0, 3_600, 7_200, 7_201, false))).toItsEnd().writes)
                .hasSizeLessThanOrEqualTo(10);
    }

    @Test
    void theStartOfARunIsShownAtOnceHoweverLongItWasQueued() {
        assertThat(new Play(List.of(new Life("test", 0, 3_600, 7_200, 7_201, false)))
                        .toItsEnd()
                        .pipelineWrites())
                .containsExactly(0, 2, 3_600, 7_200);
    }

    @Test
    void testsAreShownSoonThoughTheArtifactsTakeAnHour() {
        Play play = new Play(List.of(new Life("test", 0, 0, 5, 3_600, true))).toItsEnd();
        assertThat(play.pipelineWrites()).containsExactly(0, 5, 15);
    }

    /** The seconds at which a cell is queued, starts, ends and is collected. Its tests come a second after its end. */
    private record Life(String job, int queued, int start, int end, int collected, boolean fails) {
        RunView.Cell at(int second, int index, GivenEvidence evidence) {
            if (second < queued) {
                return new RunView.Cell(job, "c" + index, CellState.WAITING, null, false, false, List.of());
            }
            CellState verdict = fails ? CellState.FAILED : CellState.PASSED;
            CellState state = second >= end ? verdict : second >= start ? CellState.RUNNING : CellState.QUEUED;
            AttemptId id = new AttemptId(RUN, index, 1);
            if (fails && second > end) {
                evidence.excerpts.put(id, new Excerpt("Unit", "died", List.of()));
                evidence.tests.add(new TestList.Entry(
                        id, new TestCase("", "t" + index, TestCase.Outcome.FAILED, null, null, null, "t.py", 1)));
            }
            var pending = state == CellState.QUEUED && second > queued
                    ? new RunView.Pending("Priority", START.plusSeconds(start))
                    : null;
            var attempt = new RunView.Attempt(
                    id,
                    state,
                    null,
                    "ruby",
                    "1",
                    null,
                    START,
                    START,
                    second >= start ? START : null,
                    null,
                    pending,
                    Map.of(),
                    second >= collected);
            return new RunView.Cell(job, "c" + index, state, null, state == CellState.FAILED, false, List.of(attempt));
        }
    }

    private record Write(Budget.Part part, int second) {}

    private static final class Play {
        final List<Write> writes = new ArrayList<>();
        final Map<String, String> shown = new HashMap<>();
        private final Map<String, Sent> sent = new HashMap<>();
        private final List<Life> lives;
        private final RunInfo info;

        Play(List<Life> lives) {
            this.lives = lives;
            List<RunInfo.Job> jobs = lives.stream()
                    .collect(Collectors.groupingBy(Life::job, TreeMap::new, Collectors.counting()))
                    .entrySet()
                    .stream()
                    .map(job -> new RunInfo.Job(job.getKey(), job.getValue().intValue(), List.of()))
                    .toList();
            info = new RunInfo(
                    RUN,
                    new Repository("acme/rocket", 1L),
                    "ci",
                    "CI",
                    Trigger.PULL_REQUEST,
                    new Sha("ab".repeat(20)),
                    "topic",
                    7,
                    "maintainer",
                    START,
                    jobs,
                    false);
        }

        /** In the end, GitHub must have the whole of the final report. */
        Play toItsEnd() {
            TreeSet<Integer> moments = new TreeSet<>();
            lives.forEach(life -> moments.addAll(List.of(
                    life.queued(), life.queued() + 1, life.start(), life.end(), life.end() + 1, life.collected())));
            Report last = reportAt(moments.last());
            while (!moments.isEmpty()) {
                round(moments.pollFirst())
                        .ifPresent(next ->
                                moments.add((int) Duration.between(START, next).toSeconds()));
            }
            assertThat(Stream.concat(
                            Stream.of(
                                    last.pipelineCheck(),
                                    last.comment().orElseThrow().body()),
                            last.jobChecks().stream().map(Supplier::get)))
                    .allSatisfy(draft -> assertThat(shown.get(draft.id()))
                            .isEqualTo(draft.render().toString()));
            return this;
        }

        List<Integer> pipelineWrites() {
            return writes.stream()
                    .filter(write -> write.part() == Budget.Part.PIPELINE)
                    .map(Write::second)
                    .toList();
        }

        private Optional<Instant> round(int second) {
            Report report = reportAt(second);
            Budget budget = new Budget(
                    writes.size(),
                    shownOf(ExternalId.ofPipeline(RUN)),
                    info.jobs().stream()
                            .map(job -> shownOf(ExternalId.ofJob(RUN, job.key())))
                            .toList(),
                    START.plusSeconds(second));
            send(report.pipelineCheck(), new Write(Budget.Part.PIPELINE, second), budget);
            report.jobChecks().forEach(job -> send(job.get(), new Write(Budget.Part.JOB, second), budget));
            send(report.comment().orElseThrow().body(), new Write(Budget.Part.COMMENT, second), budget);
            return budget.next();
        }

        private <T> void send(Draft<T> draft, Write write, Budget budget) {
            Consumer<T> github = content -> {
                writes.add(write);
                shown.put(draft.id(), content.toString());
            };
            if (sent.containsKey(draft.id())) {
                sent.get(draft.id()).bringTo(draft, write.part(), budget, github);
            } else {
                github.accept(draft.render());
                sent.computeIfAbsent(draft.id(), id -> new SentCheck(RUN, id, 1))
                        .created(draft, draft.render(), budget);
            }
        }

        private Optional<Shown> shownOf(ExternalId id) {
            return Optional.ofNullable(sent.get(id.toString())).map(Sent::shown);
        }

        private Report reportAt(int second) {
            GivenEvidence evidence = new GivenEvidence();
            List<RunView.Cell> cells = IntStream.range(0, lives.size())
                    .mapToObj(index -> lives.get(index).at(second, index, evidence))
                    .toList();
            RunState verdict = lives.stream().anyMatch(Life::fails) ? RunState.FAILED : RunState.PASSED;
            RunState live = second < lives.get(0).start() ? RunState.QUEUED : RunState.RUNNING;
            boolean ended = cells.stream().allMatch(cell -> cell.state().isFinal());
            return new Report(new Run(info, ended ? verdict : live, null, null, List.of(), null, cells), evidence);
        }
    }
}
