package dev.sluice.reporter.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.TestCase;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Trigger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The events of a made-up run in which two cells fail a test, and another loses its node and passes when tried again. */
final class FailedMatrix {
    static final String SBATCH =
            "sbatch --parsable --partition=gpu --nodes=2 --gpus-per-node=8 --time=30 '--comment=sluice test' job.sh";
    static final String LOG = "==> ctest\n[  FAILED  ] AllReduce.bfloat16_in_place\n1 tests failed out of 212\n";
    static final String TEST = "collectives.AllReduce.bfloat16_in_place";

    final RunInfo run;
    final List<CellStatus> cells = new ArrayList<>();
    final List<Request> requests = new ArrayList<>();
    final List<ResultEvent> results = new ArrayList<>();
    final List<AttemptId> failed = new ArrayList<>();

    record Request(CellStatus cell, Instant at) {}

    FailedMatrix(String repository) {
        run = Runs.of(
                repository,
                "gpu",
                Trigger.PULL_REQUEST,
                "faster-allreduce",
                482,
                List.of(
                        new RunInfo.Job("lint", 1, List.of()),
                        new RunInfo.Job("build", 1, List.of()),
                        new RunInfo.Job("test", 12, List.of("build")),
                        new RunInfo.Job("bench", 1, List.of("test", "lint"))));
        add("lint", "lint", CellState.PASSED, 1, 0, 5, 40);
        add("build", "build", CellState.PASSED, 1, 0, 12, 200);
        for (String mpi : List.of("openmpi", "mpich", "mvapich")) {
            for (int gpus : List.of(2, 4, 8, 16)) {
                boolean fails = gpus == 16 && !mpi.equals("mvapich");
                int attempts = gpus == 4 && mpi.equals("mpich") ? 2 : 1;
                add(
                        "test",
                        "test (" + mpi + ", " + gpus + " GPUs)",
                        fails ? CellState.FAILED : CellState.PASSED,
                        attempts,
                        240,
                        14 * gpus + 3 * cells.size(),
                        130 + 9 * gpus + 4 * cells.size());
            }
        }
        cells.add(Runs.cell(cells.size(), "bench", "bench", CellState.SKIPPED));
    }

    Instant end() {
        return at(850);
    }

    static String report() {
        Stream<TestCase> passed = IntStream.range(0, 211)
                .mapToObj(i -> new TestCase(
                        "collectives.Gather", "case" + i, TestCase.Outcome.PASSED, 0.1, null, null, null, null));
        TestCase failure = new TestCase(
                "collectives.AllReduce",
                "bfloat16_in_place",
                TestCase.Outcome.FAILED,
                2.5,
                "rank 11: expected 120, got 112",
                "tests/allreduce.cu:88: Failure\n  result[0] is 112\n  expected 120",
                "tests/allreduce.cu",
                88);
        return Stream.concat(passed, Stream.of(failure))
                .map(test -> new String(Json.write(test), UTF_8) + "\n")
                .collect(Collectors.joining());
    }

    private void add(String job, String name, CellState state, int attempts, int requested, int queue, int time) {
        int index = cells.size();
        String reason = state == CellState.FAILED ? "step 'ctest' exited with 8" : null;
        cells.add(new CellStatus(index, job, name, state, reason, attempts, "ruby", state == CellState.FAILED));
        for (int number = 1; number <= attempts; number++) {
            AttemptId id = new AttemptId(run.id(), index, number);
            int queued = requested + 15 + (number - 1) * 160;
            boolean lost = number < attempts;
            requests.add(new Request(
                    new CellStatus(index, job, name, CellState.QUEUED, null, number, "ruby", false), at(queued - 15)));
            results.add(new ResultEvent.ToolchainsProvided(id, Map.of("cuda", "12.6.3", "cmake", "3.31.4")));
            results.add(new ResultEvent.AttemptQueued(
                    id, "ruby", Integer.toString(771_200 + 2 * index + number), at(queued), SBATCH));
            results.add(new ResultEvent.AttemptStarted(
                    id, "gpu[%02d-%02d]".formatted(2 * index, 2 * index + 1), at(queued + queue)));
            results.add(new ResultEvent.StepStarted(id, 0, "ctest", at(queued + queue)));
            results.add(new ResultEvent.AttemptFinished(
                    id,
                    lost ? CellState.INFRA_ERROR : state,
                    lost ? "node gpu14 failed" : reason,
                    lost,
                    null,
                    Map.of(),
                    "# Bandwidth\n\n| size | GB/s |\n|---|--:|\n| 1 GiB | 187 |\n",
                    at(queued + queue + (lost ? 60 : time)),
                    null,
                    state == CellState.FAILED ? 0 : null));
            if (state == CellState.FAILED) {
                failed.add(id);
            }
        }
    }

    private Instant at(int seconds) {
        return run.createdAt().plusSeconds(seconds);
    }
}
