package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A repository on the stand-in. Commits are full ids; files map a path to its text, and "#!" makes one executable. */
public final class HostedRepository {
    public static final String DEFAULT_BRANCH = "main";
    /** Has the role maintain in every repository, and sends a webhook unless a test names someone else. */
    public static final String MAINTAINER = "maintainer";

    private static final String NO_COMMIT = "0".repeat(40);

    final GitStore git;
    final Ledger<Check> checks = new Ledger<>();
    final Ledger<PostedComment> comments = new Ledger<>();
    private final Site site;
    private final long id;
    private final String name;
    private final List<HostedPullRequest> pullRequests = new CopyOnWriteArrayList<>();

    private final Map<String, Role> roles = new ConcurrentHashMap<>(Map.of(MAINTAINER, new Role("write", "maintain")));

    private volatile boolean isPublic;

    record Role(String permission, String name) {}

    HostedRepository(Site site, String name, GitStore git) {
        this.site = site;
        this.id = site.nextId();
        this.name = name;
        this.git = git;
    }

    public long id() {
        return id;
    }

    /** OWNER/REPO. */
    public String name() {
        return name;
    }

    public long installation() {
        return site.installationOf(owner());
    }

    public URI gitUrl() {
        return URI.create(site.url + "/" + name + ".git");
    }

    /** Whether git may fetch it with no token. At first it may not. */
    public void setPublic(boolean value) {
        isPublic = value;
    }

    boolean isPublic() {
        return isPublic;
    }

    /** As a file's text, this makes the path a submodule at that commit. */
    public static String submodule(String commit) {
        return GitStore.SUBMODULE + commit;
    }

    public String head(String branch) {
        return git.target("refs/heads/" + branch).orElseThrow();
    }

    /** Adds or replaces files on a branch. A new branch starts from the default one. */
    public String commit(String branch, Map<String, String> files) {
        return commit(branch, files, Set.of());
    }

    /** A file that is removed, and added elsewhere with the same text, is renamed. */
    public synchronized String commit(String branch, Map<String, String> files, Set<String> removed) {
        Optional<String> parent =
                git.target("refs/heads/" + branch).or(() -> git.target("refs/heads/" + DEFAULT_BRANCH));
        String commit = git.commit(parent, files, removed, "Commit " + site.nextId());
        git.point("refs/heads/" + branch, commit);
        return commit;
    }

    /** Replaces the branch's history after the parent with one commit. */
    public synchronized String forcePush(String branch, String parent, Map<String, String> files) {
        git.point("refs/heads/" + branch, parent);
        return commit(branch, files);
    }

    /** Creates or moves a ref, named in full. */
    public void setRef(String ref, String commit) {
        git.point(ref, commit);
    }

    public void deleteRef(String ref) {
        git.delete(ref);
    }

    /** @param role admin, maintain, write, triage or read. Anyone who has none is an outsider */
    public void setRole(String login, String role) {
        setCustomRole(
                login,
                role,
                switch (role) {
                    case "admin" -> "admin";
                    case "maintain", "write" -> "write";
                    case "triage", "read" -> "read";
                    default -> throw new IllegalArgumentException("GitHub has no role " + role);
                });
    }

    public void setCustomRole(String login, String role, String basePermission) {
        roles.put(login, new Role(basePermission, role));
    }

    /** The push that created a branch or tag, named in full. */
    public Webhook pushWebhook(String ref) {
        return pushWebhook(ref, NO_COMMIT);
    }

    /** The push that took the ref from that commit to where it is now, or deleted it. */
    public Webhook pushWebhook(String ref, String before) {
        Optional<String> after = git.target(ref);
        Optional<String> commit = after.map(git::peel);
        ObjectNode payload = Shapes.object()
                .put("ref", ref)
                .put("before", before)
                .put("after", after.orElse(NO_COMMIT))
                .put("created", before.equals(NO_COMMIT))
                .put("deleted", after.isEmpty())
                .put(
                        "forced",
                        git.isCommit(before)
                                && commit.filter(sha -> git.countAhead(before, sha) > 0)
                                        .isPresent());
        payload.set(
                "head_commit", commit.map(sha -> Shapes.object().put("id", sha)).orElse(null));
        return webhook("push", MAINTAINER, payload);
    }

    /** Someone clicks a button of the check. */
    public Webhook click(Check check, String label, String sender) {
        Check.Action button = check.actions().stream()
                .filter(action -> check.isCompleted() && action.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no button '" + label + "' on " + check));
        return actionWebhook(check, button.identifier(), sender);
    }

    /** The webhook of a click, whatever buttons the check has. */
    public Webhook actionWebhook(Check check, String identifier, String sender) {
        ObjectNode payload = Shapes.object().put("action", "requested_action");
        payload.putObject("requested_action").put("identifier", identifier);
        return webhook("check_run", sender, payload.set("check_run", site.shapes.check(check)));
    }

    /** Someone clicks GitHub's own "Re-run" on a check. */
    public Webhook rerun(Check check, String sender) {
        return webhook(
                "check_run",
                sender,
                Shapes.object().put("action", "rerequested").set("check_run", site.shapes.check(check)));
    }

    /** Someone clicks GitHub's own "Re-run all checks". */
    public Webhook rerunSuite(String commit, String sender) {
        ObjectNode payload = Shapes.object().put("action", "rerequested");
        payload.putObject("check_suite").put("id", 1).put("head_sha", commit);
        return webhook("check_suite", sender, payload);
    }

    public void annotatedTag(String tag, String commit) {
        git.annotatedTag(tag, commit);
    }

    /** Commits the files to the branch, and proposes it for the default branch. No webhook is sent. */
    public HostedPullRequest openPullRequest(String branch, Map<String, String> files) {
        return open(branch, Optional.empty(), files);
    }

    /** As on GitHub, the fork's commits can be read through this repository, though none of its branches reaches them. */
    public HostedPullRequest openPullRequestFromFork(String forkOwner, String branch, Map<String, String> files) {
        return open(branch, Optional.of(new HostedPullRequest.Fork(site.nextId(), forkOwner + "/" + repo())), files);
    }

    /** The commit's checks as they are now, oldest first. */
    public List<Check> checks(String commit) {
        return checks.current(check -> check.sha().equals(commit));
    }

    /** One entry for each write to a check of the commit. */
    public List<Check> checkWrites(String commit) {
        return checks.history(check -> check.sha().equals(commit));
    }

    /** The first state of a check with this name that fits, even if it has changed since. */
    public Check awaitCheck(String commit, String check, Predicate<Check> wanted) {
        return checks.awaitFirst(
                "the check '" + check + "' on " + commit + " in the state wanted",
                state -> state.sha().equals(commit) && state.name().equals(check) && wanted.test(state));
    }

    public Check awaitCompleted(String commit, String check) {
        return awaitCheck(commit, check, Check::isCompleted);
    }

    Role roleOf(String login) {
        return roles.getOrDefault(login, new Role("none", ""));
    }

    /** Adds what every payload about a repository has. */
    Webhook webhook(String event, String sender, ObjectNode payload) {
        payload.set("repository", site.shapes.repository(id, name));
        payload.set("sender", site.shapes.user(sender));
        payload.putObject("installation").put("id", installation()).put("node_id", "I");
        return site.webhook(event, payload.toString());
    }

    String owner() {
        return name.substring(0, name.indexOf('/'));
    }

    String repo() {
        return name.substring(name.indexOf('/') + 1);
    }

    HostedPullRequest pullRequest(long number) {
        if (number < 1 || number > pullRequests.size()) {
            throw ApiError.notFound();
        }
        return pullRequests.get((int) number - 1);
    }

    private synchronized HostedPullRequest open(
            String branch, Optional<HostedPullRequest.Fork> fork, Map<String, String> files) {
        var pullRequest = new HostedPullRequest(site, this, pullRequests.size() + 1, branch, fork);
        pullRequest.push(files);
        pullRequests.add(pullRequest);
        return pullRequest;
    }
}
