package dev.sluice.admission.intake;

import dev.sluice.admission.intake.PullRequestRules.Decision;
import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.ChangedFiles;
import dev.sluice.github.PullRequest;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.pipeline.trigger.OnPullRequest;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Brings a pull request's checks in line with its present head, base and labels. */
@Singleton
class PullRequestIntake {
    /** GitHub's comparison lists no more. */
    private static final int COMPARED_FILES = 300;

    private final Heads heads;
    private final Starter starter;
    private final RunIndex index;
    private final Locks locks;
    private final Outbox outbox;

    record Marked(String repository, int pr, String path, String checkName, String sha, String base, Decision decision)
            implements Memo {}

    record Closed(String repository, int pr) implements Memo {}

    PullRequestIntake(Heads heads, Starter starter, RunIndex index, Locks locks, Outbox outbox) {
        this.outbox = outbox;
        this.heads = heads;
        this.starter = starter;
        this.index = index;
        this.locks = locks;
    }

    /** @return false if GitHub names another head than the webhook did: the webhook is late, or GitHub's answer is */
    boolean admit(GitHubSource source, Principal who, Request.PullRequestChanged news) {
        PullRequest pull = heads.pullRequest(source, news.number());
        String repository = source.repository().key();
        if (!pull.isOpen()) {
            Closed closed = new Closed(repository, pull.number());
            forget(closed);
            outbox.remember(closed);
            return true;
        }
        // Checks belong to commits, and two pull requests may share one.
        locks.hold(repository + "@" + pull.head().sha());
        Review review = new Review(source, starter.occasion(source, who, Trigger.PULL_REQUEST, pull), pull, news);
        starter.pipelines(review.occasion).forEach(review::consider);
        return news.change() != Request.Change.STATE || pull.head().sha().equals(news.head());
    }

    void forget(@Observes Closed pull) {
        Mark.delete("repository = ?1 and pr = ?2", pull.repository(), pull.pr());
    }

    void recall(@Observes Marked memo) {
        Mark.<Mark>find("repository = ?1 and pr = ?2 and path = ?3", memo.repository(), memo.pr(), memo.path())
                .firstResultOptional()
                .orElseGet(Mark::new)
                .save(memo);
    }

    /** One look at one pull request. */
    private final class Review {
        private final GitHubSource source;
        private final Occasion occasion;
        private final PullRequest pull;
        private final Request.PullRequestChanged news;
        private final List<Mark> marks;
        private final Map<Sha, Optional<Set<String>>> changed = new HashMap<>();

        Review(GitHubSource source, Occasion occasion, PullRequest pull, Request.PullRequestChanged news) {
            this.source = source;
            this.occasion = occasion;
            this.pull = pull;
            this.news = news;
            marks = Mark.list(
                    "repository = ?1 and (pr = ?2 or sha = ?3)",
                    source.repository().key(),
                    pull.number(),
                    pull.head().sha().value());
        }

        void consider(Pipelines.Found found) {
            Optional<OnPullRequest> on =
                    found.valid().flatMap(pipeline -> pipeline.on().pullRequest());
            if ((found.valid().isPresent() && on.isEmpty()) || !PullRequestRules.concerns(news, on)) {
                return;
            }
            Mark mark = marks.stream()
                    .filter(it -> it.pr == pull.number() && it.path.equals(found.path()))
                    .findFirst()
                    .orElseGet(Mark::new);
            if (!isDecided(mark)) {
                // A broken file shows as a failed check, whatever its triggers were meant to be.
                Decision decision = on.map(trigger -> PullRequestRules.decide(trigger, pull, this::changedPaths))
                        .orElse(Decision.RUN);
                act(decision, found, on.map(OnPullRequest::inputs).orElse(Map.of()));
                remember(mark, found, decision);
            }
        }

        /** Taking the label off undoes the decision, so that putting it back starts one run, in whichever order the two come. */
        private boolean isDecided(Mark mark) {
            return pull.head().sha().value().equals(mark.sha)
                    && pull.base().ref().equals(mark.base)
                    && mark.decision != Decision.NOT_YET
                    && news.change() != Request.Change.LABEL_REMOVED;
        }

        private void act(Decision decision, Pipelines.Found found, Map<String, String> inputs) {
            if (decision == Decision.RUN) {
                starter.startOrReport(occasion, found, inputs);
            } else if (decision == Decision.SKIP && !isWantedElsewhere(found)) {
                starter.conclude(
                        occasion,
                        found,
                        inputs,
                        RunState.SKIPPED,
                        "The pipeline's branches or paths exclude this change.");
            } else if (decision == Decision.NOT_YET && showsAsSkipped(found)) {
                starter.conclude(
                        occasion,
                        found,
                        inputs,
                        RunState.CANCELLED,
                        "This commit is no longer excluded. It runs once the pull request has its label and is ready.");
            }
        }

        /** A skipped check would also pass for another pull request of the same commit, which has to be tested. */
        private boolean isWantedElsewhere(Pipelines.Found found) {
            return marks.stream()
                    .anyMatch(mark -> mark.pr != pull.number()
                            && mark.checkName.equals(found.name())
                            && mark.decision != Decision.SKIP);
        }

        private boolean showsAsSkipped(Pipelines.Found found) {
            return index.stateOfCheck(source.repository(), pull.head().sha(), found.name())
                    .equals(Optional.of(RunState.SKIPPED));
        }

        private void remember(Mark mark, Pipelines.Found found, Decision decision) {
            Marked memo = new Marked(
                    source.repository().key(),
                    pull.number(),
                    found.path(),
                    found.name(),
                    pull.head().sha().value(),
                    pull.base().ref(),
                    decision);
            mark.save(memo);
            outbox.remember(memo);
        }

        private Optional<Set<String>> changedPaths() {
            return changed.computeIfAbsent(
                    pull.head().sha(),
                    head -> compared(head).or(() -> listed(head)).map(ChangedFiles::paths));
        }

        private Optional<ChangedFiles> compared(Sha head) {
            Integer count = pull.changedFiles();
            return count == null || count >= COMPARED_FILES
                    ? Optional.empty()
                    : source.reader()
                            .changedBetween(pull.base().sha(), head)
                            .filter(files -> files.complete() && files.count() == count);
        }

        /** This list names no commit, so it counts only if the head has not moved while it was read. */
        private Optional<ChangedFiles> listed(Sha head) {
            return Optional.of(source.reader().changedIn(pull))
                    .filter(files -> files.complete()
                            && source.reader()
                                    .pullRequest(pull.number())
                                    .head()
                                    .sha()
                                    .equals(head));
        }
    }
}
