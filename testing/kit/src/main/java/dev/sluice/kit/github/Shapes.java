package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** GitHub's JSON objects. Fields that its description requires and Sluice does not read hold placeholders. */
record Shapes(URI site, App registered) {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String LONG_AGO = "2026-01-01T00:00:00Z";

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    static ArrayNode array(Stream<? extends JsonNode> items) {
        return JSON.createArrayNode().addAll(items.toList());
    }

    static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    ObjectNode user(String login) {
        return linked(
                        "avatar events followers following gists html organizations received_events repos starred subscriptions")
                .put("id", Integer.toUnsignedLong(login.hashCode()))
                .put("login", login)
                .put("type", login.endsWith("[bot]") ? "Bot" : "User")
                .put("site_admin", false)
                .put("gravatar_id", "");
    }

    ObjectNode repository(long id, String name) {
        ObjectNode json =
                dated(linked("archive assignees blobs branches collaborators comments commits compare contents"
                        + " contributors deployments downloads events forks git git_commits git_refs git_tags hooks html"
                        + " issue_comment issue_events issues keys labels languages merges milestones notifications pulls"
                        + " releases ssh stargazers statuses subscribers subscription svn tags teams trees"));
        words(
                        "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count")
                .forEach(field -> json.put(field, 0));
        words("fork archived disabled has_issues has_projects has_wiki has_pages has_discussions has_downloads")
                .forEach(field -> json.put(field, false));
        words("description homepage language mirror_url license").forEach(json::putNull);
        json.set("owner", user(ownerOf(name)));
        return json.put("id", id)
                .put("name", name.substring(name.indexOf('/') + 1))
                .put("full_name", name)
                .put("private", true)
                .put("default_branch", HostedRepository.DEFAULT_BRANCH)
                .put("clone_url", site + "/" + name + ".git")
                .put("pushed_at", LONG_AGO);
    }

    ObjectNode pullRequest(String repository, int number, String author) {
        ObjectNode json =
                dated(linked("comments commits diff html issue patch review_comment review_comments statuses"));
        ObjectNode links = json.putObject("_links");
        words("comments commits statuses html issue review_comments review_comment self")
                .forEach(link -> links.putObject(link).put("href", site.toString()));
        words("assignee body closed_at merge_commit_sha merged_at milestone auto_merge mergeable merged_by")
                .forEach(json::putNull);
        words("additions deletions comments commits review_comments").forEach(field -> json.put(field, 0));
        words("locked merged maintainer_can_modify").forEach(field -> json.put(field, false));
        json.set("user", user(author));
        return json.put("id", number)
                .put("number", number)
                .put("title", "Pull request " + number)
                .put("html_url", site + "/" + repository + "/pull/" + number)
                .put("author_association", "NONE")
                .put("mergeable_state", "unknown");
    }

    ObjectNode branch(long repositoryId, String repository, String ref, String sha) {
        ObjectNode json = object().put("label", ownerOf(repository) + ":" + ref)
                .put("ref", ref)
                .put("sha", sha);
        json.set("repo", repository(repositoryId, repository));
        json.set("user", user(ownerOf(repository)));
        return json;
    }

    ObjectNode label(String name) {
        ObjectNode json =
                linked().put("id", 1).put("name", name).put("color", "ededed").put("default", false);
        words("description archived_at archived_by").forEach(json::putNull);
        return json;
    }

    ObjectNode installation(long id, String owner) {
        ObjectNode json = dated(linked("access_tokens html repositories"));
        words("single_file_name suspended_by suspended_at").forEach(json::putNull);
        // The description wants an account to be both a user and an enterprise.
        json.set("account", dated(user(owner)).put("name", owner).put("slug", owner));
        return withPermissions(json, registered.accepted)
                .put("id", id)
                .put("app_id", StandInGitHub.APP_ID)
                .put("app_slug", "sluice")
                .put("target_id", 1)
                .put("target_type", "Organization")
                .put("repository_selection", "all");
    }

    ObjectNode pointer(String type, String sha) {
        ObjectNode json = linked();
        json.set("object", linked().put("type", type).put("sha", sha));
        return json;
    }

    ObjectNode comparison(String base, String mergeBase, int ahead, int behind) {
        ObjectNode json = linked("html permalink diff patch");
        json.set("base_commit", commit(base));
        json.set("merge_base_commit", commit(mergeBase));
        json.putArray("commits");
        String whenBehind = ahead > 0 ? "diverged" : "behind";
        String otherwise = ahead > 0 ? "ahead" : "identical";
        return json.put("status", behind > 0 ? whenBehind : otherwise)
                .put("ahead_by", ahead)
                .put("behind_by", behind)
                .put("total_commits", ahead);
    }

    ObjectNode change(GitStore.Change change) {
        ObjectNode json = linked("blob raw contents")
                .put("filename", change.path())
                .put("status", change.status())
                .putNull("sha");
        words("additions deletions changes").forEach(field -> json.put(field, 0));
        change.renamedFrom().ifPresent(path -> json.put("previous_filename", path));
        return json;
    }

    ObjectNode entry(GitStore.Entry entry) {
        ObjectNode json = linked("git html download");
        json.putObject("_links").put("self", site.toString()).putNull("git").putNull("html");
        return json.put("type", entry.folder() ? "dir" : "file")
                .put("name", entry.path().substring(entry.path().lastIndexOf('/') + 1))
                .put("path", entry.path())
                .put("sha", entry.sha())
                .put("size", entry.size());
    }

    ObjectNode check(Check check) {
        ObjectNode json = linked("html");
        json.putObject("output")
                .put("title", check.title())
                .put("summary", check.summary())
                .putNull("text")
                .put("annotations_count", check.annotations().size())
                .put("annotations_url", site.toString());
        json.putObject("check_suite").put("id", 1);
        json.putArray("pull_requests");
        json.set("app", app());
        return json.put("id", check.id())
                .put("name", check.name())
                .put("head_sha", check.sha())
                .put("external_id", check.externalId())
                .put("details_url", check.detailsUrl())
                .put("status", check.status())
                .put("conclusion", check.conclusion())
                .putNull("started_at")
                .put("completed_at", check.isCompleted() ? time(check.writtenAt()) : null);
    }

    ObjectNode annotation(Check.Annotation annotation) {
        return object().put("path", annotation.path())
                .put("blob_href", site.toString())
                .put("start_line", annotation.line())
                .put("end_line", annotation.line())
                .putNull("start_column")
                .putNull("end_column")
                .put("annotation_level", annotation.level())
                .put("title", annotation.title())
                .put("message", annotation.message())
                .putNull("raw_details");
    }

    ObjectNode comment(PostedComment comment) {
        ObjectNode json = dated(linked("html issue"));
        json.set("user", user(comment.author()));
        json.set("performed_via_github_app", comment.isByApp() ? app() : JSON.nullNode());
        return json.put("id", comment.id()).put("body", comment.body()).put("updated_at", time(comment.writtenAt()));
    }

    ObjectNode app() {
        ObjectNode json = withPermissions(dated(linked("external")), registered.permissions);
        json.put("html_url", site + "/apps/sluice").set("owner", user(registered.owner));
        return json.put("id", StandInGitHub.APP_ID).put("name", "Sluice").putNull("description");
    }

    private ObjectNode commit(String sha) {
        ObjectNode details = linked().put("message", "")
                .put("comment_count", 0)
                .putNull("author")
                .putNull("committer");
        details.set("tree", linked().put("sha", sha));
        ObjectNode json =
                linked("html comments").put("sha", sha).putNull("author").putNull("committer");
        json.set("commit", details);
        json.putArray("parents");
        return json;
    }

    private ObjectNode linked() {
        return object().put("url", site.toString()).put("node_id", "N");
    }

    private ObjectNode linked(String links) {
        ObjectNode json = linked();
        words(links).forEach(link -> json.put(link + "_url", site + "/" + link));
        return json;
    }

    private static ObjectNode dated(ObjectNode json) {
        return json.put("created_at", LONG_AGO).put("updated_at", LONG_AGO);
    }

    private ObjectNode withPermissions(ObjectNode json, Map<String, App.Level> levels) {
        ObjectNode permissions = json.putObject("permissions");
        levels.forEach((name, level) -> permissions.put(name, level.name().toLowerCase(Locale.ROOT)));
        registered.events.forEach(json.putArray("events")::add);
        return json;
    }

    private static String ownerOf(String repository) {
        return repository.substring(0, repository.indexOf('/'));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
