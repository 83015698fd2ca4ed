package dev.sluice.reporter.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.events.CellState;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.messaging.Bookmarks;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.messaging.Transactions;
import dev.sluice.reporter.ReporterFixture;
import dev.sluice.reporter.history.History;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever GitHub does, each thing is there once, and every check ends. */
@QuarkusTest
class GitHubFaultsTest extends ReporterFixture {

    @Inject
    Bookmarks bookmarks;

    @Inject
    ReportMetrics metrics;

    @Inject
    History history;

    @Inject
    StoredEvidence evidence;

    @Inject
    ReportRows reports;

    @Inject
    CheckSender checks;

    @Inject
    CommentSender comments;

    @Inject
    Locks locks;

    @Inject
    Transactions transactions;

    @Inject
    Reconcilers reconcilers;

    @Test
    void lostRepliesAndErrorsLeaveNoDuplicate() {
        github.failNext(hosted, CREATE_CHECK, new Fault.LostReply());
        github.failNext(hosted, CREATE_COMMENT, new Fault.LostReply());
        settle(broken(run(List.of()), 1));

        assertThat(hosted.checks(pr.head())).singleElement().satisfies(check -> {
            assertThat(check.conclusion()).isEqualTo("failure");
            assertThat(check.summary()).contains(".sluice/ci.yml:7:3: unknown key 'step'");
            assertThat(check.annotations())
                    .containsExactly(new Check.Annotation(".sluice/ci.yml", 7, "failure", null, "unknown key 'step'"));
        });
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void annotationsThatComeLaterAreAddedOnce() {
        RunInfo run = run(List.of());
        settle(new RunChanged(run, 1, RunState.WAITING, null, null, List.of(), List.of(), NOON));
        github.failNext(hosted, UPDATE_CHECK, new Fault.ServerError());
        settle(broken(run, 2));
        settle(new RunChanged(run, 3, RunState.FAILED, "a later word", null, FAULTS, List.of(), NOON));

        assertThat(hosted.checks(pr.head()).get(0).summary()).contains("a later word");
        assertThat(hosted.checks(pr.head()).get(0).annotations()).hasSize(1);
    }

    @Test
    void revokedTokensAreReplaced() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        github.revokeTokens();
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("success", "success");
    }

    @Test
    void everyKindOfFaultOnEveryWriteStillEndsTheChecks() {
        List<Fault> faults = List.of(
                new Fault.ServerError(),
                new Fault.LostReply(),
                new Fault.RateLimit(Duration.ZERO),
                new Fault.SecondaryRateLimit(Duration.ofSeconds(1)));
        record Trial(HostedRepository repository, HostedPullRequest pullRequest, RunInfo run) {}
        List<Trial> trials = new ArrayList<>();
        for (Fault fault : faults) {
            for (String route : List.of(CREATE_CHECK, UPDATE_CHECK, CREATE_COMMENT, UPDATE_COMMENT)) {
                moveToAnotherInstallation();
                github.failNext(hosted, route, fault);
                trials.add(new Trial(hosted, pr, run()));
            }
        }
        trials.forEach(trial -> topics.publish(change(trial.run(), 1, RunState.QUEUED, CellState.QUEUED)));
        trials.forEach(trial -> trial.pullRequest().awaitComment(comment -> true));
        trials.forEach(trial -> topics.publish(broken(trial.run(), 2)));
        trials.forEach(trial -> settle(new RunChanged(
                trial.run(),
                3,
                RunState.FAILED,
                null,
                null,
                FAULTS,
                change(trial.run(), 3, RunState.FAILED, CellState.FAILED).cells(),
                NOON)));

        assertThat(trials).allSatisfy(trial -> {
            assertThat(trial.repository().checks(trial.pullRequest().head()))
                    .extracting(Check::conclusion, check -> check.annotations().size())
                    .containsExactly(tuple("failure", 1), tuple("failure", 0));
            assertThat(trial.pullRequest().comments())
                    .singleElement()
                    .extracting(PostedComment::body)
                    .asString()
                    .contains("Failed");
        });
    }

    @Test
    void aRateLimitIsWaitedOutAndThenOnlyTheNewestStateIsSent() throws Exception {
        RunInfo run = run();
        var hang = new Fault.Hang(new CountDownLatch(1), new CountDownLatch(1));
        github.failNext(hosted, LIST_CHECKS, new Fault.SecondaryRateLimit(Duration.ofSeconds(2)));
        github.failNext(hosted, LIST_CHECKS, hang);
        topics.publish(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        assertThat(hang.arrived().await(1, TimeUnit.MINUTES)).isTrue();
        assertThat(get("/q/metrics").body())
                .containsPattern("\nsluice_reports_due [1-9]")
                .containsPattern("\nsluice_reports_failing [1-9]");
        github.failNext(hosted, CREATE_CHECK, new Fault.RateLimit(Duration.ofSeconds(1)));
        topics.publish(change(run, 2, RunState.RUNNING, CellState.RUNNING));
        topics.publish(change(run, 3, RunState.CANCELLED, CellState.CANCELLED));
        eventually().until(() -> view(run).state() == RunState.CANCELLED);
        hang.released().countDown();
        settle(change(run, 3, RunState.CANCELLED, CellState.CANCELLED));

        List<Call> calls = calls();
        assertThat(calls).map(Call::status).startsWith(429, 200, 403);
        assertThat(calls.get(1).at()).isAfterOrEqualTo(calls.get(0).at().plusSeconds(2));
        assertThat(calls.get(3).at()).isAfterOrEqualTo(calls.get(2).at().plusSeconds(1));
        assertThat(hosted.checkWrites(pr.head()))
                .extracting(Check::conclusion)
                .containsExactly("cancelled", "cancelled");
    }

    @Test
    void aCheckWhoseTextIsRefusedGetsItsVerdictWithoutIt() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        github.failNext(hosted, UPDATE_CHECK, new Fault.Invalid());
        settle(change(run, 2, RunState.FAILED, CellState.FAILED));

        assertThat(hosted.checks(pr.head()))
                .extracting(Check::conclusion, Check::title)
                .containsExactly(tuple("failure", "No report"), tuple("failure", "Failed"));
    }

    @Test
    void aReportThatIsGivenUpIsCounted() throws Exception {
        RunInfo run = run(List.of());
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeQuery(
                                "insert into report (run, refused, failures) values (?1, true, 300)")
                        .setParameter(1, run.id().value())
                        .executeUpdate());
        github.failNext(hosted, CREATE_CHECK, new Fault.Invalid());
        github.failNext(hosted, CREATE_CHECK, new Fault.Invalid());
        settle(broken(run, 1));
        assertThat(get("/q/metrics").body()).containsPattern("\nsluice_reports_abandoned_total [1-9]");
    }

    @Test
    void aReporterThatDiedBeforeItsCommitRepeatsNothing() {
        RunInfo run = run(List.of());
        settle(broken(run, 1));
        QuarkusTransaction.requiringNew()
                .run(() -> Stream.of("sent_check where run = ?1", "sent_comment where verdict like ?1 || '%'")
                        .forEach(rows -> assertThat(database.createNativeQuery("delete from " + rows)
                                        .setParameter(1, run.id().value())
                                        .executeUpdate())
                                .isOne()));
        settle(broken(run, 2));

        assertThat(routes()).contains(UPDATE_CHECK, UPDATE_COMMENT);
        assertThat(hosted.checks(pr.head()))
                .singleElement()
                .satisfies(check -> assertThat(check.annotations()).hasSize(1));
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aSecondReporterWaitsForTheFirstOnesWriteAndRepeatsNothing() throws Exception {
        Publisher second = new Publisher(
                history,
                evidence,
                reports,
                checks,
                comments,
                locks,
                bookmarks,
                transactions,
                Clock.systemUTC(),
                reconcilers,
                metrics);
        RunInfo run = run(List.of());
        var hang = new Fault.Hang(new CountDownLatch(1), new CountDownLatch(1));
        github.failNext(hosted, CREATE_CHECK, hang);
        topics.publish(broken(run, 1));
        assertThat(hang.arrived().await(1, TimeUnit.MINUTES)).isTrue();

        QuarkusTransaction.requiringNew().run(() -> second.request(run, true));
        eventually()
                .until(() ->
                        isTrue("select exists (select from pg_locks where locktype = 'advisory' and not granted)"));
        hang.released().countDown();
        settle(broken(run, 1));

        assertThat(calls()).filteredOn(Call::isWrite).map(Call::route).containsExactly(CREATE_CHECK, CREATE_COMMENT);
        assertThat(hosted.checks(pr.head()).get(0).annotations()).hasSize(1);
    }

    @Test
    void anInstallationThatHangsAndOneThatIsLimitedDelayNoOther() throws Exception {
        var hang = new Fault.Hang(new CountDownLatch(24), new CountDownLatch(1));
        HostedRepository hanging = hosted;
        HostedPullRequest stuck = pr;
        List<RunInfo> runs = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            pr.push(Map.of("a", "hang " + i));
            runs.add(run());
            github.failNext(hosted, LIST_CHECKS, hang);
            github.failNext(hosted, LIST_COMMENTS, hang);
        }
        for (RunInfo run : runs) {
            topics.publish(change(run, 1, RunState.PASSED, CellState.PASSED));
            topics.publish(new RunEvent.Replied("stuck-" + run.id(), run.repository(), pr.number(), "No."));
        }
        LongSupplier hung = () -> 24 - hang.arrived().getCount();
        try {
            eventually().until(() -> hung.getAsLong() >= 4);
            moveToAnotherInstallation();
            github.failNext(hosted, LIST_CHECKS, new Fault.RateLimit(Duration.ofMinutes(59)));
            topics.publish(change(run(), 1, RunState.PASSED, CellState.PASSED));
            eventually().until(() -> !calls().isEmpty());

            moveToAnotherInstallation();
            RunInfo healthy = run();
            settle(change(healthy, 1, RunState.PASSED, CellState.PASSED));
            settle(new RunEvent.Replied("healthy", healthy.repository(), pr.number(), "Yes."));
            assertThat(hosted.checks(pr.head())).extracting(Check::conclusion).containsExactly("success", "success");
            assertThat(pr.comments()).hasSize(2);
            // Had it taken every thread, eleven calls would have hung before another installation was served.
            assertThat(hung.getAsLong()).isLessThan(11);
        } finally {
            hang.released().countDown();
        }
        runs.forEach(run -> hanging.awaitCompleted(run.sha().value(), "CI / test"));
        eventually().until(() -> stuck.comments().size() == 13);
    }
}
