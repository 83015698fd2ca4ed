package dev.sluice.admission.intake;

import dev.sluice.github.PullRequest;
import dev.sluice.pipeline.trigger.OnPullRequest;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What a pipeline's pull_request trigger makes of a pull request. */
final class PullRequestRules {
    enum Decision {
        RUN,
        /** Branches or paths exclude it. GitHub counts that as passing. */
        SKIP,
        /** It lacks its label, or is a draft. It gets no check. */
        NOT_YET
    }

    private PullRequestRules() {}

    /** @param changed empty if the list may be cut short */
    static Decision decide(OnPullRequest on, PullRequest pull, Supplier<Optional<Set<String>>> changed) {
        boolean excluded = !on.takesBase(pull.base().ref())
                || (on.paths().isSet()
                        && changed.get()
                                .filter(paths -> !on.paths().takes(paths))
                                .isPresent());
        if (excluded) {
            return Decision.SKIP;
        }
        boolean labelled = on.label()
                .map(wanted ->
                        pull.labels().stream().anyMatch(label -> label.name().equalsIgnoreCase(wanted)))
                .orElse(true);
        return labelled && (on.drafts() || !pull.draft()) ? Decision.RUN : Decision.NOT_YET;
    }

    static boolean concerns(Request.PullRequestChanged news, Optional<OnPullRequest> on) {
        return news.change() == Request.Change.STATE
                || on.flatMap(OnPullRequest::label)
                        .filter(label -> label.equalsIgnoreCase(news.label()))
                        .isPresent();
    }
}
