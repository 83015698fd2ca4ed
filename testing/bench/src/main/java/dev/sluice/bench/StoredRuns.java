package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Lists and run pages over 100,000 runs, which are copies of a real one. */
final class StoredRuns {
    /** A hundredth of the runs, and the ten oldest. */
    static final List<String> OF_THE_LIMITED_TOKEN = List.of("acme/r7", "rare/*");

    private static final int RUNS = 100_000;
    private static final int WARM_UPS = 10;
    private static final int REQUESTS = 60;

    /** How every copy's id begins. */
    private static final String COPY = "zz0";

    private StoredRuns() {}

    static void measure(Reported site) throws IOException, InterruptedException {
        RunId original = site.start(site.repository("acme/original", """
                build: {steps: [{name: Compile, kind: build, run: 'echo built | tee out'}], artifacts: [out]}
                test:
                  needs: [build]
                  matrix: {net: [ib, tcp]}
                  junit: [report.xml]
                  steps:
                    - name: Unit
                      run: |
                        echo '<testsuite><testcase name="sums"/><testcase name="reduces"><failure message="off by one"/></testcase></testsuite>' > report.xml
                """));
        site.awaitCollected(original, RunState.FAILED);
        Instant start = Instant.now();
        copy(site.sluice(), original);
        Figures.print("100,000 runs of three cells, stored by SQL in", Duration.between(start, Instant.now()));

        Visitor admin = site.admin();
        Visitor limited = new Visitor(site.sluice().url(), site.limitedToken());
        for (String list : List.of("/api/v1/runs", "/")) {
            for (String query : List.of(
                    "",
                    "?repository=acme/r3",
                    "?repository=acme/r3&pr=304",
                    "?state=failed",
                    "?state=cancelled",
                    "?branch=topic-41",
                    "?trigger=schedule",
                    "?pipeline=nightly&state=passed",
                    "?before=" + id(RUNS / 2))) {
                print(list + query, admin, round -> list + query, COPY);
            }
            print(list + ", limited token", limited, round -> list, COPY);
            print(list + "?state=cancelled, limited token", limited, round -> list + "?state=cancelled", COPY);
        }
        print(
                "/api/v1/runs/ID, another run each time",
                admin,
                round -> "/api/v1/runs/" + id(1 + round * 1009),
                "test (tcp)");
        print("/runs/ID, another run each time", admin, round -> "/runs/" + id(2 + round * 1009), "reduces");
    }

    private static String id(int number) {
        return COPY + String.format(Locale.ROOT, "%09d", number);
    }

    private static void print(String what, Visitor visitor, IntFunction<String> path, String expected)
            throws IOException, InterruptedException {
        List<Duration> times = new ArrayList<>();
        for (int round = 0; round < WARM_UPS + REQUESTS; round++) {
            times.add(visitor.time(path.apply(round), expected));
        }
        Figures.print(what, Samples.of(times.subList(WARM_UPS, times.size()), time -> time));
    }

    private static void copy(RunningSluice sluice, RunId original) throws IOException {
        try (InputStream script = requireNonNull(StoredRuns.class.getResourceAsStream("copy-run.sql"));
                Connection connection = sluice.database("reporter").connect();
                Statement sql = connection.createStatement()) {
            sql.execute(new String(script.readAllBytes(), UTF_8)
                    .replace("ORIGINAL", original.value())
                    .replace("RUNS", String.valueOf(RUNS))
                    .replace("PREFIX", COPY));
            // What autovacuum would have done while so many runs came in.
            sql.execute("vacuum analyze");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
