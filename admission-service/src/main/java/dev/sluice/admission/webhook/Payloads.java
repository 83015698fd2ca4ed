package dev.sluice.admission.webhook;

import dev.sluice.admission.intake.PullRequestChanged;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.github.GitHubJson;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what a webhook asks for. */
final class Payloads {
    private static final Set<String> HEAD_OR_STATE_ACTIONS = Set.of("opened", "synchronize", "reopened", "closed");

    record Anything() {}

    record PullRequestEvent(
            String action,
            int number,
            Pull pullRequest,
            Repo repository,
            @Nullable App installation,
            User sender) {}

    record Pull(Head head) {}

    record Head(Sha sha) {}

    record Repo(String fullName) {}

    record App(long id) {}

    record User(String login) {}

    private Payloads() {}

    /** Empty for a webhook that asks for nothing. Throws {@link IllegalArgumentException} for a malformed one. */
    static Optional<PullRequestChanged> read(String event, byte[] json) {
        if (!event.equals("pull_request")) {
            GitHubJson.read(json, Anything.class);
            return Optional.empty();
        }
        PullRequestEvent payload = GitHubJson.read(json, PullRequestEvent.class);
        App installation = payload.installation();
        if (installation == null || !HEAD_OR_STATE_ACTIONS.contains(payload.action())) {
            return Optional.empty();
        }
        return Optional.of(new PullRequestChanged(
                new Repository(payload.repository().fullName(), installation.id()),
                payload.number(),
                payload.pullRequest().head().sha(),
                payload.sender().login()));
    }
}
