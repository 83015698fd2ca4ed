package dev.sluice.admission.intake;

import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.trust.CommitApproval;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.github.PullRequest;
import dev.sluice.messaging.Locks;
import dev.sluice.pipeline.expression.EventFacts;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Reads where pull requests and branches are now. The lock lasts until the commit, so an older head never wins. */
@Singleton
class Heads {
    private final Locks locks;
    private final Runs runs;
    private final RunIndex index;

    Heads(Locks locks, Runs runs, RunIndex index) {
        this.locks = locks;
        this.runs = runs;
        this.index = index;
    }

    /** Also cancels the runs, and voids the approvals, of every head but the present one. */
    PullRequest pullRequest(GitHubSource source, int number) {
        Repository repository = source.repository();
        locks.hold(repository.key() + "#" + number);
        PullRequest pull = source.reader().pullRequest(number);
        Optional<Sha> head = Optional.of(pull.head().sha()).filter(sha -> pull.isOpen());
        runs.supersede(
                index.unsettled(repository, number, head),
                head.map(sha -> "superseded by " + sha.abbreviated()).orElse("the pull request was closed"));
        if (pull.isFromFork()) {
            CommitApproval.voidAll(repository, number, head);
        }
        return pull;
    }

    Optional<Sha> ref(GitHubSource source, String ref) {
        locks.hold(source.repository().key() + " " + ref);
        return source.freshTipOf(ref);
    }

    /** Whether the run's commit is still the head of its pull request or branch. */
    boolean isNewest(PipelineSource source, EventFacts event) {
        if (!(source instanceof GitHubSource github)) {
            return true;
        }
        Integer pr = event.pr();
        if (pr != null) {
            PullRequest pull = pullRequest(github, pr);
            return pull.isOpen() && pull.head().sha().equals(event.sha());
        }
        return Optional.ofNullable(event.branch())
                .flatMap(branch -> ref(github, "refs/heads/" + branch))
                .equals(Optional.of(event.sha()));
    }
}
