package dev.sluice.admission.intake;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.events.Repository;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import org.jspecify.annotations.Nullable;

/** What a webhook, a REST call or a Kafka record asks for. The records' names are stored. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(Request.PullRequestChanged.class),
    @JsonSubTypes.Type(Request.Commented.class),
    @JsonSubTypes.Type(Request.Pushed.class),
    @JsonSubTypes.Type(Request.MergeGroupChanged.class),
    @JsonSubTypes.Type(Request.RerunCommit.class),
    @JsonSubTypes.Type(Request.Start.class),
    @JsonSubTypes.Type(Request.Cancel.class),
    @JsonSubTypes.Type(Request.Rerun.class),
    @JsonSubTypes.Type(Request.Approve.class)
})
public sealed interface Request {
    /** Word from GitHub about a repository. It may be late, so GitHub's present state decides. */
    sealed interface News extends Request {
        Origin origin();
    }

    record Origin(Repository repository, String defaultBranch) {}

    sealed interface OnRun extends Request {
        RunId run();
    }

    /** @param head as the webhook had it */
    record PullRequestChanged(
            Origin origin,
            int number,
            Sha head,
            Change change,
            @Nullable String label) implements News {}

    enum Change {
        /** Opened, closed, reopened, pushed to, given another base, or made ready for review. */
        STATE,
        LABEL_ADDED,
        LABEL_REMOVED
    }

    /** @param line the comment's first, which starts with a slash */
    record Commented(Origin origin, int pr, String line) implements News {}

    /** @param before absent for a new branch or tag */
    record Pushed(Origin origin, String ref, @Nullable Sha before, Sha commit) implements News {}

    record MergeGroupChanged(Origin origin, String ref, String baseRef, Sha commit, boolean destroyed)
            implements News {}

    record RerunCommit(Origin origin, Sha commit) implements News {}

    record Start(RequestEvent.RunRequest run) implements Request {}

    record Cancel(RunId run) implements OnRun {}

    record Rerun(RunId run, Scope scope) implements OnRun {}

    enum Scope {
        ALL,
        FAILED,
        /** For the check of one job: the failed cells if there are any. */
        FAILED_OR_ALL
    }

    record Approve(RunId run) implements OnRun {}

    static Request of(RequestEvent event) {
        if (event instanceof RequestEvent.RunRequest run) {
            return new Start(run);
        }
        if (event instanceof RequestEvent.RerunRequest rerun) {
            return new Rerun(rerun.run(), Boolean.TRUE.equals(rerun.failed()) ? Scope.FAILED : Scope.ALL);
        }
        return new Cancel(((RequestEvent.CancelRequest) event).run());
    }
}
