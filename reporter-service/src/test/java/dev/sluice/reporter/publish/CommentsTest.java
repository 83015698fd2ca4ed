package dev.sluice.reporter.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.CellState;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.reporter.ReporterFixture;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The comment of a pipeline, and answers to commands. */
@QuarkusTest
class CommentsTest extends ReporterFixture {
    @Test
    void anOlderRunNeverOverwritesANewerOnesComment() {
        RunInfo older = run();
        settle(change(older, 1, RunState.RUNNING, CellState.RUNNING));
        pr.push(Map.of("a", "2"));
        RunInfo newer = run();
        settle(change(newer, 1, RunState.QUEUED, CellState.QUEUED));
        settle(change(older, 2, RunState.CANCELLED, CellState.CANCELLED));

        assertThat(hosted.checks(older.sha().value()))
                .extracting(Check::conclusion)
                .containsExactly("cancelled", "cancelled");
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains(newer.id().value(), "Under way");
    }

    @Test
    void aReRunOfAnOlderCommitLeavesTheCommentToTheHead() {
        RunInfo old = run();
        pr.push(Map.of("a", "2"));
        RunInfo head = run();
        settle(change(head, 1, RunState.RUNNING, CellState.RUNNING));
        RunInfo again = new RunInfo(
                RunId.random(),
                old.repository(),
                old.pipeline(),
                old.check(),
                old.trigger(),
                old.sha(),
                old.branch(),
                old.pr(),
                old.actor(),
                head.createdAt().plusSeconds(1),
                old.jobs(),
                true);
        settle(change(again, 1, RunState.PASSED, CellState.PASSED));
        settle(change(head, 2, RunState.FAILED, CellState.FAILED));
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains(pr.head(), "Failed");
    }

    @Test
    void aManualRunLeavesTheRequiredRunsCommentAlone() {
        RunInfo required = run();
        settle(change(required, 1, RunState.RUNNING, CellState.RUNNING));
        settle(change(manualRun(), 1, RunState.PASSED, CellState.PASSED));
        settle(change(required, 2, RunState.FAILED, CellState.FAILED));

        assertThat(pr.comments())
                .map(PostedComment::body)
                .satisfiesExactly(
                        body -> assertThat(body).contains("`CI`: Failed"),
                        body -> assertThat(body).contains("`CI (manual)`: Passed", "does not count"));
    }

    @Test
    void aReplyIsPostedOnceAndAsText() {
        var reply = new RunEvent.Replied("r-1", run().repository(), pr.number(), "No @team.\n  /sluice run [PIPELINE]");
        github.failNext(hosted, CREATE_COMMENT, new Fault.LostReply());
        settle(reply);
        settle(reply);

        assertThat(pr.comments())
                .map(PostedComment::body)
                .containsExactly("<!-- sluice reply=r-1 -->\n\n```\nNo @team.\n  /sluice run [PIPELINE]\n```\n");
    }

    @Test
    void aDeletedCommentIsPostedAgain() {
        RunInfo run = run();
        settle(change(run, 1, RunState.QUEUED, CellState.QUEUED));
        pr.deleteComment(pr.comments().get(0).id());
        settle(change(run, 2, RunState.PASSED, CellState.PASSED));
        assertThat(pr.comments())
                .singleElement()
                .extracting(PostedComment::body)
                .asString()
                .contains("Passed");
    }
}
