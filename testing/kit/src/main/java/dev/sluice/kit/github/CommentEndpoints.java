package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Comments on pull requests. */
record CommentEndpoints(Site site) {
    List<Route> routes() {
        return List.of(
                Route.rest("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", this::create),
                Route.rest("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", this::update),
                Route.rest("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", this::list));
    }

    private Reply create(Request request) {
        HostedRepository repository = site.open(request, "pull_requests", App.Level.WRITE);
        int number = repository.pullRequest(request.number("issue_number")).number();
        var comment = new PostedComment(site.nextId(), number, App.LOGIN, body(request), request.arrivedAt);
        return Reply.json(201, site.shapes.comment(repository.comments.put(comment.id(), comment)));
    }

    private Reply update(Request request) {
        HostedRepository repository = site.open(request, "pull_requests", App.Level.WRITE);
        PostedComment edited = repository.comments.update(
                request.number("comment_id"),
                old -> new PostedComment(old.id(), old.pullRequest(), old.author(), body(request), request.arrivedAt));
        return Reply.json(200, site.shapes.comment(edited));
    }

    private Reply list(Request request) {
        HostedRepository repository = site.open(request, "pull_requests", App.Level.READ);
        List<PostedComment> comments =
                repository.pullRequest(request.number("issue_number")).comments();
        return Reply.page(request, comments, page -> Shapes.array(page.stream().map(site.shapes::comment)));
    }

    private static String body(Request request) {
        JsonNode body = request.json().path("body");
        ApiError.require(!body.asText().isBlank(), "Body cannot be blank");
        ApiError.require(CheckEndpoints.fits(body), "Body is too long");
        return body.asText();
    }
}
