package dev.sluice.reporter.publish;

import dev.sluice.events.RunInfo;
import dev.sluice.github.Comments;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Locks;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.Report;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Keeps one comment for each pull request and pipeline, which shows the latest run, and another for its manual runs. */
@Singleton
final class CommentSender {
    private final GitHubApp github;
    private final SentComments sentComments;
    private final History history;
    private final Locks locks;

    CommentSender(GitHubApp github, SentComments sentComments, History history, Locks locks) {
        this.github = github;
        this.sentComments = sentComments;
        this.history = history;
        this.locks = locks;
    }

    void send(RunInfo run, Report.PullRequestComment comment, Budget budget) {
        Draft<String> draft = comment.body();
        String marker = draft.id();
        String thread = run.repository().name() + "#" + comment.pullRequest() + " " + marker;
        // Asked under the lock, so an older run's write is either over before the newer one's begins, or never made.
        locks.hold("comment " + thread);
        if (history.laterRunsOfPipelineOnPullRequest(run)
                .filter(later -> !later.outdated())
                .map(Report::marker)
                .anyMatch(marker::equals)) {
            return;
        }
        Comments comments = github.comments(run.repository());
        Optional<SentComment> known = sentComments
                .findByIdOptional(thread)
                .or(() -> comments.findOwn(comment.pullRequest(), marker).map(id -> remember(thread, id)));
        if (known.isPresent()) {
            update(comments, known.get(), draft, budget);
        } else if (comment.worthPosting()) {
            String body = draft.render();
            remember(thread, comments.create(comment.pullRequest(), body)).created(draft, body, budget);
        }
    }

    private void update(Comments comments, SentComment known, Draft<String> draft, Budget budget) {
        try {
            known.bringTo(draft, Budget.Part.COMMENT, budget, body -> comments.update(known.githubId(), body));
        } catch (GitHubFailure.NotFound deleted) {
            // The next round posts a new one.
            sentComments.delete(known);
            throw deleted;
        }
    }

    private SentComment remember(String thread, long githubId) {
        SentComment known = new SentComment(thread, githubId);
        sentComments.persist(known);
        return known;
    }
}
