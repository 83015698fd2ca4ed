package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Reading a repository: itself, its pull requests, refs and files. */
record RepositoryEndpoints(Site site) {
    private static final int MAX_INLINE_BYTES = 1024 * 1024;
    private static final int MAX_FOLDER_ENTRIES = 1000;
    private static final int MAX_COMPARED_FILES = 300;
    private static final int MAX_PULL_REQUEST_FILES = 3000;

    List<Route> routes() {
        return List.of(
                Route.rest("GET /repos/{owner}/{repo}", this::repository),
                Route.rest("GET /repos/{owner}/{repo}/pulls/{pull_number}", this::pullRequest),
                Route.rest("GET /repos/{owner}/{repo}/pulls/{pull_number}/files", this::files),
                Route.rest("GET /repos/{owner}/{repo}/collaborators/{username}/permission", this::permission),
                Route.rest("GET /repos/{owner}/{repo}/branches", request -> refs(request, "refs/heads/")),
                Route.rest("GET /repos/{owner}/{repo}/tags", request -> refs(request, "refs/tags/")),
                Route.rest("GET /repos/{owner}/{repo}/git/ref/{ref}", this::ref),
                Route.rest("GET /repos/{owner}/{repo}/git/tags/{tag_sha}", this::tag),
                Route.rest("GET /repos/{owner}/{repo}/compare/{basehead}", this::compare),
                Route.rest("GET /repos/{owner}/{repo}/contents/{path}", this::contents));
    }

    private Reply repository(Request request) {
        HostedRepository repository = site.open(request, "metadata", App.Level.READ);
        return Reply.json(200, site.shapes.repository(repository.id(), repository.name()));
    }

    private Reply pullRequest(Request request) {
        HostedRepository repository = site.open(request, "pull_requests", App.Level.READ);
        return Reply.json(
                200, repository.pullRequest(request.number("pull_number")).json());
    }

    private Reply files(Request request) {
        HostedRepository repository = site.open(request, "pull_requests", App.Level.READ);
        List<GitStore.Change> changes = repository.pullRequest(request.number("pull_number")).changes().stream()
                .limit(MAX_PULL_REQUEST_FILES)
                .toList();
        return Reply.page(request, changes, page -> Shapes.array(page.stream().map(site.shapes::change)));
    }

    private Reply permission(Request request) {
        HostedRepository repository = site.open(request, "metadata", App.Level.READ);
        String login = request.parameter("username");
        if (login.equals("Copilot")) {
            throw new ApiError(404, login + " is not a user");
        }
        HostedRepository.Role role = repository.roleOf(login);
        ObjectNode json = Shapes.object().put("permission", role.permission()).put("role_name", role.name());
        return Reply.json(200, json.set("user", site.shapes.user(login).put("role_name", role.name())));
    }

    private Reply refs(Request request, String prefix) {
        GitStore git = git(request);
        return Reply.page(
                request,
                git.refsBelow(prefix),
                page -> Shapes.array(page.stream().map(name -> {
                    ObjectNode json = Shapes.object().put("name", name);
                    json.putObject("commit")
                            .put("sha", git.target(prefix + name).map(git::peel).orElseThrow(ApiError::notFound));
                    return json;
                })));
    }

    private Reply ref(Request request) {
        GitStore git = git(request);
        String name = "refs/" + request.parameter("ref");
        String target = git.target(name).orElseThrow(ApiError::notFound);
        return Reply.json(
                200,
                site.shapes
                        .pointer(git.isCommit(target) ? "commit" : "tag", target)
                        .put("ref", name));
    }

    private Reply tag(Request request) {
        String sha = request.parameter("tag_sha");
        GitStore.Tag tag = git(request).tag(sha).orElseThrow(ApiError::notFound);
        ObjectNode json = site.shapes
                .pointer("commit", tag.commit())
                .put("sha", sha)
                .put("tag", tag.name())
                .put("message", "");
        json.putObject("tagger")
                .put("name", "Test")
                .put("email", "test@example.org")
                .put("date", Shapes.LONG_AGO);
        return Reply.json(200, json);
    }

    private Reply compare(Request request) {
        GitStore git = git(request);
        List<String> ends = Stream.of(request.parameter("basehead").split("\\.\\.\\.", 2))
                .map(end -> git.commitOf(end).orElseThrow(ApiError::notFound))
                .toList();
        if (ends.size() != 2) {
            throw ApiError.notFound();
        }
        String base = ends.get(0);
        String head = ends.get(1);
        return Reply.json(
                200,
                site.shapes
                        .comparison(
                                base, git.mergeBase(base, head), git.countAhead(head, base), git.countAhead(base, head))
                        .set(
                                "files",
                                Shapes.array(git.changes(base, head).stream()
                                        .limit(MAX_COMPARED_FILES)
                                        .map(site.shapes::change))));
    }

    private Reply contents(Request request) {
        GitStore git = git(request);
        String commit = git.commitOf(request.query("ref").orElse(HostedRepository.DEFAULT_BRANCH))
                .orElseThrow(ApiError::notFound);
        GitStore.Entry entry = git.entry(commit, request.parameter("path")).orElseThrow(ApiError::notFound);
        if (entry.folder()) {
            return Reply.json(
                    200,
                    Shapes.array(git.children(entry).stream()
                            .limit(MAX_FOLDER_ENTRIES)
                            .map(site.shapes::entry)));
        }
        boolean inline = entry.size() <= MAX_INLINE_BYTES;
        String content = inline ? Base64.getMimeEncoder(60, new byte[] {'\n'}).encodeToString(git.bytes(entry)) : "";
        return Reply.json(
                200,
                site.shapes
                        .entry(entry)
                        .put("encoding", inline ? "base64" : "none")
                        .put("content", content));
    }

    private GitStore git(Request request) {
        return site.open(request, "contents", App.Level.READ).git;
    }
}
