package dev.sluice.kit.github;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A repository on the stand-in. Commits are full ids; files map a path to its text, and "#!" makes one executable. */
public final class HostedRepository {
    public static final String DEFAULT_BRANCH = "main";

    final GitStore git;
    final Ledger<Check> checks = new Ledger<>();
    final Ledger<PostedComment> comments = new Ledger<>();
    private final Site site;
    private final long id;
    private final String name;
    private final List<HostedPullRequest> pullRequests = new CopyOnWriteArrayList<>();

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

    public String head(String branch) {
        return git.target("refs/heads/" + branch).orElseThrow();
    }

    /** Adds or replaces files on a branch. A new branch starts from the default one. */
    public synchronized String commit(String branch, Map<String, String> files) {
        Optional<String> parent =
                git.target("refs/heads/" + branch).or(() -> git.target("refs/heads/" + DEFAULT_BRANCH));
        String commit = git.commit(parent, files, "Commit " + site.nextId());
        git.point("refs/heads/" + branch, commit);
        return commit;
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
