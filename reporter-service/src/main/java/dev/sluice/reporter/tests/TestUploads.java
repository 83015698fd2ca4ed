package dev.sluice.reporter.tests;

import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.reporter.publish.Publisher;
import dev.sluice.reporter.retention.KeptRuns;
import dev.sluice.reporter.uploads.Uploads;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jboss.resteasy.reactive.RestPath;

@Singleton
@Path("/internal/attempts/{attempt}/tests")
public class TestUploads {
    private static final int THREADS = 4;

    private final Uploads uploads;
    private final Tests tests;
    private final KeptRuns kept;
    private final Publisher publisher;
    private final Outbox outbox;
    private final Executor lane;

    /** Without the passed cases, which may be a million and serve only to find flaky ones. */
    record Stored(TestList.Counts counts, List<TestReport.Notable> notable) implements Memo {}

    TestUploads(Uploads uploads, Tests tests, KeptRuns kept, Publisher publisher, Outbox outbox) {
        this.outbox = outbox;
        this.uploads = uploads;
        this.tests = tests;
        this.kept = kept;
        this.publisher = publisher;
        lane = uploads.lane("test-uploads", THREADS);
    }

    /** @param cases a TestCase as JSON on each line */
    @PUT
    @Blocking
    public CompletionStage<Void> put(@RestPath String attempt, InputStream cases) {
        return uploads.take(lane, attempt, cases, (id, body) -> keep(id, TestReport.read(id, body)));
    }

    private void keep(AttemptId attempt, TestReport report) {
        uploads.commit(attempt, () -> {
            tests.put(report);
            outbox.remember(new Stored(report.counts(), report.notable()));
            if (report.counts().failed() > 0) {
                tests.laterRunsWithTests(attempt.run()).stream()
                        .filter(kept::keep)
                        .forEach(publisher::refresh);
            }
            return report;
        });
    }

    void recall(@Observes Stored memo) {
        uploads.recommit(
                memo.counts().attempt(), () -> tests.put(new TestReport(memo.counts(), memo.notable(), new long[0])));
    }
}
