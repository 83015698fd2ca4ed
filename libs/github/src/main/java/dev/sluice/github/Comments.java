package dev.sluice.github;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The App's comments on one repository's pull requests. */
public final class Comments {
    private final Session session;

    Comments(Session session) {
        this.session = session;
    }

    /** After a {@link TryLater}, look for it with {@link #findOwn} before creating it again. */
    public long create(int pullRequest, String body) {
        var text = new GitHubApi.CommentText(body);
        return session.write(
                        "comment on #" + pullRequest, (api, target) -> api.createComment(target, pullRequest, text))
                .id();
    }

    public void update(long id, String body) {
        var text = new GitHubApi.CommentText(body);
        session.write("edit comment " + id, (api, target) -> api.updateComment(target, id, text));
    }

    /** The App's first comment that starts with the marker. A person's copy of the marker does not count. */
    public Optional<Long> findOwn(int pullRequest, String marker) {
        Comment.App self = new Comment.App(session.appId());
        List<Comment> comments = session.readPages(
                "list the comments on #" + pullRequest,
                page -> (api, target) -> api.comments(target, pullRequest, Pages.SIZE, page),
                Function.<List<Comment>>identity());
        return comments.stream()
                .filter(comment -> self.equals(comment.performedViaGithubApp()))
                .filter(comment -> comment.body() != null && comment.body().startsWith(marker))
                .map(Comment::id)
                .findFirst();
    }
}
