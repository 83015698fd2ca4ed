package dev.sluice.admission.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.admission.intake.Request;
import dev.sluice.admission.intake.Request.Origin;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.github.Button;
import dev.sluice.github.ExternalId;
import dev.sluice.github.GitHubJson;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads what a webhook asks for. Each event's record has only the fields that Sluice uses. */
public final class Payloads {
    /** The actions that can ask for something, by event. A push has none. */
    private static final Map<String, Set<String>> ACTIONS = Map.of(
            "pull_request",
                    Set.of(
                            "opened",
                            "synchronize",
                            "reopened",
                            "closed",
                            "ready_for_review",
                            "edited",
                            "labeled",
                            "unlabeled"),
            "issue_comment", Set.of("created"),
            "push", Set.of(""),
            "merge_group", Set.of("checks_requested", "destroyed"),
            "check_run", Set.of("rerequested", "requested_action"),
            "check_suite", Set.of("rerequested"));

    private static final Sha NO_COMMIT = new Sha("0".repeat(40));
    private static final int MAX_COMMAND = 10_000;

    record Common(@Nullable String action, @Nullable App installation, Repo repository, User sender) {}

    record App(long id) {}

    record Repo(String fullName, String defaultBranch) {}

    record User(String login) {}

    record Anything() {}

    private Payloads() {}

    /** Most webhooks only echo Sluice's own writes. */
    public static boolean mayAsk(String event, @Nullable String action) {
        return ACTIONS.getOrDefault(event, Set.of()).contains(requireNonNullElse(action, ""));
    }

    /** Empty for a webhook that asks for nothing. Throws {@link IllegalArgumentException} for a malformed one. */
    static Optional<Ticket> read(String event, byte[] json, Predicate<String> served) {
        if (!ACTIONS.containsKey(event)) {
            GitHubJson.read(json, Anything.class);
            return Optional.empty();
        }
        Common common = GitHubJson.read(json, Common.class);
        App installation = common.installation();
        if (installation == null
                || !mayAsk(event, common.action())
                || !served.test(common.repository().fullName())) {
            return Optional.empty();
        }
        Origin origin = new Origin(
                new Repository(common.repository().fullName(), installation.id()),
                common.repository().defaultBranch());
        Optional<Request> request = switch (event) {
            case "pull_request" ->
                GitHubJson.read(json, PullRequestPayload.class).request(origin);
            case "issue_comment" -> GitHubJson.read(json, CommentPayload.class).request(origin);
            case "push" -> GitHubJson.read(json, PushPayload.class).request(origin);
            case "merge_group" -> GitHubJson.read(json, MergeGroupPayload.class).request(origin);
            case "check_run" -> GitHubJson.read(json, CheckRunPayload.class).request();
            default -> GitHubJson.read(json, CheckSuitePayload.class).request(origin);
        };
        return request.map(it -> new Ticket(new Principal.Person(common.sender().login()), it));
    }

    record PullRequestPayload(
            String action,
            int number,
            Pull pullRequest,
            @Nullable Label label,
            @Nullable Changes changes) {
        record Pull(Head head) {}

        record Head(Sha sha) {}

        record Label(String name) {}

        record Changes(@Nullable Anything base) {}

        Optional<Request> request(Origin origin) {
            Request.Change change = switch (action) {
                case "edited" -> changes != null && changes.base() != null ? Request.Change.STATE : null;
                case "labeled" -> Request.Change.LABEL_ADDED;
                case "unlabeled" -> Request.Change.LABEL_REMOVED;
                default -> Request.Change.STATE;
            };
            return Optional.ofNullable(change)
                    .map(it -> new Request.PullRequestChanged(
                            origin, number, pullRequest.head().sha(), it, label == null ? null : label.name()));
        }
    }

    /** Only a new comment counts, whose sender is its author: anyone with write access can edit another's. */
    record CommentPayload(Issue issue, Text comment) {
        record Issue(int number, @Nullable Anything pullRequest) {}

        record Text(@Nullable String body) {}

        Optional<Request> request(Origin origin) {
            return requireNonNullElse(comment.body(), "")
                    .strip()
                    .lines()
                    .findFirst()
                    .map(String::strip)
                    .filter(line -> issue.pullRequest() != null)
                    .filter(line -> line.startsWith("/") && line.length() <= MAX_COMMAND)
                    .map(line -> new Request.Commented(origin, issue.number(), line));
        }
    }

    /** For an annotated tag, {@code after} is the tag and only {@code head_commit} the commit. */
    record PushPayload(
            String ref, Sha before, Sha after, @Nullable Tip headCommit) {
        record Tip(Sha id) {}

        Optional<Request> request(Origin origin) {
            boolean wanted = ref.startsWith("refs/tags/")
                    || (ref.startsWith("refs/heads/") && !ref.startsWith("refs/heads/gh-readonly-queue/"));
            return wanted && !after.equals(NO_COMMIT)
                    ? Optional.of(new Request.Pushed(
                            origin,
                            ref,
                            before.equals(NO_COMMIT) ? null : before,
                            headCommit == null ? after : headCommit.id()))
                    : Optional.empty();
        }
    }

    record MergeGroupPayload(String action, Queued mergeGroup) {
        record Queued(Sha headSha, String headRef, String baseRef) {}

        Optional<Request> request(Origin origin) {
            return Optional.of(new Request.MergeGroupChanged(
                    origin,
                    mergeGroup.headRef(),
                    mergeGroup.baseRef(),
                    mergeGroup.headSha(),
                    action.equals("destroyed")));
        }
    }

    record CheckRunPayload(
            String action, Check checkRun, @Nullable Click requestedAction) {
        record Check(@Nullable String externalId) {}

        record Click(String identifier) {}

        Optional<Request> request() {
            return Optional.ofNullable(checkRun.externalId())
                    .flatMap(ExternalId::parse)
                    .flatMap(check -> action.equals("rerequested") ? Optional.of(rerun(check)) : click(check.run()));
        }

        private static Request rerun(ExternalId check) {
            return new Request.Rerun(
                    check.run(), check.job().isPresent() ? Request.Scope.FAILED_OR_ALL : Request.Scope.ALL);
        }

        private Optional<Request> click(RunId run) {
            return Optional.ofNullable(requestedAction)
                    .flatMap(click -> Button.of(click.identifier()))
                    .map(button -> switch (button) {
                        case APPROVE -> new Request.Approve(run);
                        case RERUN -> new Request.Rerun(run, Request.Scope.ALL);
                        case RERUN_FAILED -> new Request.Rerun(run, Request.Scope.FAILED);
                    });
        }
    }

    record CheckSuitePayload(Suite checkSuite) {
        record Suite(Sha headSha) {}

        Optional<Request> request(Origin origin) {
            return Optional.of(new Request.RerunCommit(origin, checkSuite.headSha()));
        }
    }
}
