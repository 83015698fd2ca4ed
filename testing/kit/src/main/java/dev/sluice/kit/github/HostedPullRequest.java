package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A pull request on the stand-in. Changes send no webhook by themselves, so a test decides their order and number. */
public final class HostedPullRequest {

    private final Site site;
    private final HostedRepository repository;
    private final int number;
    private final String branch;
    private final Optional<Fork> fork;

    private final List<String> labels = new ArrayList<>();
    private String baseBranch = HostedRepository.DEFAULT_BRANCH;
    private String previousBaseBranch = baseBranch;
    private String base;
    private String lastLabel = "";
    private String head;
    private String previousHead;
    private boolean open = true;
    private boolean draft;

    record Fork(long id, String name) {}

    HostedPullRequest(Site site, HostedRepository repository, int number, String branch, Optional<Fork> fork) {
        this.site = site;
        this.repository = repository;
        this.number = number;
        this.branch = branch;
        this.fork = fork;
        base = repository.head(HostedRepository.DEFAULT_BRANCH);
        head = base;
        previousHead = base;
    }

    public int number() {
        return number;
    }

    public synchronized String head() {
        return head;
    }

    /** Returns the new head. Its webhook's action is "synchronize". */
    public String push(Map<String, String> files) {
        return push(files, Set.of());
    }

    /** A file that is removed, and added elsewhere with the same text, is renamed. */
    public synchronized String push(Map<String, String> files, Set<String> removed) {
        return moveTo(
                fork.isPresent()
                        ? repository.git.commit(Optional.of(head), files, removed, "Commit " + site.nextId())
                        : repository.commit(branch, files, removed));
    }

    /** Replaces all its commits with one. */
    public synchronized String forcePush(Map<String, String> files) {
        return resetTo(repository.git.commit(Optional.of(base), files, Set.of(), "Commit " + site.nextId()));
    }

    /** A force-push of a commit that exists. */
    public synchronized String resetTo(String commit) {
        if (fork.isEmpty()) {
            repository.setRef("refs/heads/" + branch, commit);
        }
        return moveTo(commit);
    }

    /** Its webhook's action is "edited". */
    public synchronized void changeBase(String newBase) {
        previousBaseBranch = baseBranch;
        baseBranch = newBase;
        base = repository.head(newBase);
    }

    /** Puts it in the merge queue, whose branch then holds a new commit. */
    public synchronized HostedMergeGroup enqueue() {
        String ref = "refs/heads/gh-readonly-queue/" + baseBranch + "/pr-" + number + "-" + base;
        String commit = repository.git.commit(Optional.of(head), Map.of(), Set.of(), "Merge " + site.nextId());
        repository.setRef(ref, commit);
        return new HostedMergeGroup(repository, ref, commit, "refs/heads/" + baseBranch, base);
    }

    public synchronized void reopen() {
        open = true;
    }

    public synchronized void close() {
        open = false;
    }

    public synchronized void setDraft(boolean draft) {
        this.draft = draft;
    }

    public synchronized void addLabel(String label) {
        labels.add(label);
        lastLabel = label;
    }

    public synchronized void removeLabel(String label) {
        labels.remove(label);
        lastLabel = label;
    }

    /** A new pull_request delivery that describes it as it is now. */
    public synchronized Webhook webhook(String action) {
        ObjectNode payload = Shapes.object().put("action", action).put("number", number);
        if (action.equals("synchronize")) {
            payload.put("before", previousHead).put("after", head);
        }
        if (action.equals("labeled") || action.equals("unlabeled")) {
            payload.set("label", site.shapes.label(lastLabel));
        }
        if (action.equals("edited")) {
            ObjectNode changes = payload.putObject("changes");
            if (!previousBaseBranch.equals(baseBranch)) {
                changes.putObject("base").putObject("ref").put("from", previousBaseBranch);
            }
        }
        return repository.webhook("pull_request", author(), payload.set("pull_request", json()));
    }

    /** Posts a person's comment, and gives its delivery. */
    public Webhook commentWebhook(String author, String body) {
        return commentWebhook("created", comment(author, body));
    }

    public Webhook commentWebhook(String action, PostedComment comment) {
        ObjectNode payload = Shapes.object().put("action", action);
        ObjectNode issue = payload.putObject("issue").put("number", number);
        issue.putObject("pull_request").put("url", site.url.toString());
        issue.set("user", site.shapes.user(author()));
        return repository.webhook(
                "issue_comment", comment.author(), payload.set("comment", site.shapes.comment(comment)));
    }

    /** A person's comment. */
    public PostedComment comment(String author, String body) {
        long id = site.nextId();
        return repository.comments.put(id, new PostedComment(id, number, author, body, Instant.now()));
    }

    public void deleteComment(long id) {
        repository.comments.remove(id);
    }

    public List<PostedComment> comments() {
        return repository.comments.current(comment -> comment.pullRequest() == number);
    }

    /** The first state of a comment of the App's that fits, even if it has been edited since. */
    public PostedComment awaitComment(Predicate<PostedComment> wanted) {
        return repository.comments.awaitFirst(
                "the comment wanted on #" + number,
                comment -> comment.pullRequest() == number && comment.isByApp() && wanted.test(comment));
    }

    synchronized ObjectNode json() {
        Shapes shapes = site.shapes;
        ObjectNode json = shapes.pullRequest(repository.name(), number, author())
                .put("state", open ? "open" : "closed")
                .put("draft", draft)
                .put("changed_files", changes().size());
        json.putArray("labels").addAll(labels.stream().map(shapes::label).toList());
        Fork source = fork.orElse(new Fork(repository.id(), repository.name()));
        json.set("head", shapes.branch(source.id(), source.name(), branch, head));
        json.set("base", shapes.branch(repository.id(), repository.name(), baseBranch, base));
        return json;
    }

    synchronized List<GitStore.Change> changes() {
        return repository.git.changes(base, head);
    }

    private String moveTo(String commit) {
        previousHead = head;
        head = commit;
        repository.setRef("refs/pull/" + number + "/head", head);
        return head;
    }

    private String author() {
        return fork.map(source -> source.name().substring(0, source.name().indexOf('/')))
                .orElse(HostedRepository.MAINTAINER);
    }
}
