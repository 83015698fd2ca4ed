package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A pull request on the stand-in. Changes send no webhook by themselves, so a test decides their order and number. */
public final class HostedPullRequest {
    private static final String MAINTAINER = "maintainer";

    private final Site site;
    private final HostedRepository repository;
    private final int number;
    private final String branch;
    private final Optional<Fork> fork;
    private final String base;
    private final Set<String> changedFiles = new TreeSet<>();
    private final List<String> labels = new ArrayList<>();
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
    public synchronized String push(Map<String, String> files) {
        previousHead = head;
        head = fork.isPresent()
                ? repository.git.commit(Optional.of(head), files, "Commit " + site.nextId())
                : repository.commit(branch, files);
        repository.git.point("refs/pull/" + number + "/head", head);
        changedFiles.addAll(files.keySet());
        return head;
    }

    public synchronized void close() {
        open = false;
    }

    public synchronized void setDraft(boolean draft) {
        this.draft = draft;
    }

    public synchronized void addLabel(String label) {
        labels.add(label);
    }

    /** A new pull_request delivery that describes it as it is now. */
    public synchronized Webhook webhook(String action) {
        ObjectNode payload = Shapes.object().put("action", action).put("number", number);
        if (action.equals("synchronize")) {
            payload.put("before", previousHead).put("after", head);
        }
        if (action.equals("labeled")) {
            payload.set("label", site.shapes.label(labels.get(labels.size() - 1)));
        }
        payload.set("pull_request", json());
        payload.set("repository", site.shapes.repository(repository.id(), repository.name()));
        payload.set("sender", site.shapes.user(author()));
        payload.putObject("installation").put("id", repository.installation()).put("node_id", "I");
        return site.webhook("pull_request", payload.toString());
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
                .put("changed_files", changedFiles.size());
        json.putArray("labels").addAll(labels.stream().map(shapes::label).toList());
        Fork source = fork.orElse(new Fork(repository.id(), repository.name()));
        json.set("head", shapes.branch(source.id(), source.name(), branch, head));
        json.set("base", shapes.branch(repository.id(), repository.name(), HostedRepository.DEFAULT_BRANCH, base));
        return json;
    }

    private String author() {
        return fork.map(source -> source.name().substring(0, source.name().indexOf('/')))
                .orElse(MAINTAINER);
    }
}
