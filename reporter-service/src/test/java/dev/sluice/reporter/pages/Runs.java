package dev.sluice.reporter.pages;

import dev.sluice.events.CellState;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs that only the pages see, since they belong to no installation. Each is newer than the one before. */
public final class Runs {
    @SuppressWarnings("TimeInStaticInitializer") // Any recent time will do, and retention removes runs of a fixed one.
    private static final Instant START =
            Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);

    private static final AtomicInteger SERIAL = new AtomicInteger();
    private static final List<RunInfo.Job> ONE_JOB = List.of(new RunInfo.Job("test", 1, List.of()));

    private Runs() {}

    public static RunInfo pushed(String repository, String pipeline, String branch) {
        return of(repository, pipeline, Trigger.PUSH, branch, null, ONE_JOB);
    }

    public static RunInfo proposed(String repository, String pipeline, String branch, int pr) {
        return of(repository, pipeline, Trigger.PULL_REQUEST, branch, pr, ONE_JOB);
    }

    public static RunInfo of(
            String repository, String pipeline, Trigger trigger, String branch, Integer pr, List<RunInfo.Job> jobs) {
        int serial = SERIAL.incrementAndGet();
        byte[] sha = new byte[20];
        new Random(serial).nextBytes(sha);
        return new RunInfo(
                RunId.random(),
                new Repository(repository, null),
                pipeline,
                pipeline,
                trigger,
                new Sha(HexFormat.of().formatHex(sha)),
                branch,
                pr,
                "octocat",
                START.plusSeconds(serial),
                jobs,
                false);
    }

    public static CellStatus cell(int index, String job, String name, CellState state) {
        boolean tried = state != CellState.WAITING && state != CellState.SKIPPED;
        return new CellStatus(
                index,
                job,
                name,
                state,
                null,
                tried ? 1 : 0,
                tried ? "ruby" : null,
                state.isFinal() && state != CellState.PASSED);
    }
}
