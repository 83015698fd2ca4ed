package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Check runs, with GitHub's limits. An update appends annotations, and cannot reopen a completed check. */
record CheckEndpoints(Site site) {
    private static final int MAX_BYTES = 65_535;
    private static final Set<String> STATUSES = Set.of("queued", "in_progress", "completed");
    private static final Set<String> CONCLUSIONS =
            Set.of("success", "failure", "neutral", "cancelled", "skipped", "timed_out", "action_required");

    List<Route> routes() {
        return List.of(
                Route.rest("POST /repos/{owner}/{repo}/check-runs", this::create),
                Route.rest("PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}", this::update),
                Route.rest("GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations", this::annotations),
                Route.rest("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", this::list));
    }

    private Reply create(Request request) {
        HostedRepository repository = site.open(request, "checks", App.Level.WRITE);
        JsonNode sent = request.json();
        String sha = sent.path("head_sha").asText();
        ApiError.require(!sent.path("name").asText().isEmpty(), "name is missing");
        ApiError.require(repository.git.isCommit(sha), "No commit found for SHA: " + sha);
        var blank = new Check(
                site.nextId(), "", sha, "", "queued", null, null, "", "", List.of(), List.of(), request.arrivedAt);
        return Reply.json(
                201, site.shapes.check(repository.checks.put(blank.id(), apply(blank, sent, request.arrivedAt))));
    }

    private Reply update(Request request) {
        HostedRepository repository = site.open(request, "checks", App.Level.WRITE);
        Check check = repository.checks.update(
                request.number("check_run_id"), old -> apply(old, request.json(), request.arrivedAt));
        return Reply.json(200, site.shapes.check(check));
    }

    private Reply annotations(Request request) {
        HostedRepository repository = site.open(request, "checks", App.Level.READ);
        long id = request.number("check_run_id");
        Check check = repository.checks.current(any -> any.id() == id).stream()
                .findFirst()
                .orElseThrow(ApiError::notFound);
        return Reply.page(
                request, check.annotations(), page -> Shapes.array(page.stream().map(site.shapes::annotation)));
    }

    private Reply list(Request request) {
        HostedRepository repository = site.open(request, "checks", App.Level.READ);
        String commit = repository
                .git
                .commitOf(request.parameter("ref"))
                .orElseThrow(() -> new ApiError(422, "No commit found for SHA: " + request.parameter("ref")));
        boolean all = request.query("filter").orElse("latest").equals("all");
        boolean thisApp =
                request.query("app_id").map(Long::parseLong).orElse(StandInGitHub.APP_ID) == StandInGitHub.APP_ID;
        Set<String> seen = new HashSet<>();
        List<Check> found = new ArrayList<>(repository.checks(commit));
        Collections.reverse(found);
        found.removeIf(check -> !thisApp
                || !request.query("check_name").orElse(check.name()).equals(check.name())
                || !(seen.add(check.name()) || all));
        return Reply.page(request, found, page -> {
            ObjectNode json = Shapes.object().put("total_count", found.size());
            json.set("check_runs", Shapes.array(page.stream().map(site.shapes::check)));
            return json;
        });
    }

    private static Check apply(Check old, JsonNode sent, Instant at) {
        validate(sent);
        JsonNode output = sent.path("output");
        return new Check(
                old.id(),
                sent.path("name").asText(old.name()),
                old.sha(),
                sent.path("external_id").asText(old.externalId()),
                old.isCompleted() || sent.has("conclusion")
                        ? "completed"
                        : sent.path("status").asText(old.status()),
                sent.path("conclusion").asText(old.conclusion()),
                sent.path("details_url").asText(old.detailsUrl()),
                output.path("title").asText(old.title()),
                output.path("summary").asText(old.summary()),
                Stream.concat(
                                old.annotations().stream(),
                                output.path("annotations").valueStream().map(CheckEndpoints::annotation))
                        .toList(),
                sent.has("actions")
                        ? sent.path("actions")
                                .valueStream()
                                .map(CheckEndpoints::action)
                                .toList()
                        : old.actions(),
                at);
    }

    private static void validate(JsonNode sent) {
        String status = sent.path("status").asText("queued");
        ApiError.require(STATUSES.contains(status), "status " + status);
        ApiError.require(CONCLUSIONS.contains(sent.path("conclusion").asText("success")), "conclusion");
        ApiError.require(
                sent.has("conclusion") || !(status.equals("completed") || sent.has("completed_at")),
                "conclusion is missing");
        for (String time : List.of("started_at", "completed_at")) {
            ApiError.require(
                    sent.path(time).asText(Shapes.LONG_AGO).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ"),
                    time);
        }
        JsonNode output = sent.path("output");
        ApiError.require(
                output.isMissingNode() || (output.hasNonNull("title") && output.hasNonNull("summary")),
                "output needs a title and a summary");
        for (String field : List.of("summary", "text")) {
            ApiError.require(fits(output.path(field)), "Only 65535 characters are allowed in " + field);
        }
        ApiError.require(output.path("annotations").size() <= 50, "No more than 50 annotations are allowed");
        ApiError.require(sent.path("actions").size() <= 3, "No more than 3 actions are allowed");
    }

    private static Check.Annotation annotation(JsonNode sent) {
        var annotation = new Check.Annotation(
                sent.path("path").asText(),
                sent.path("start_line").asInt(),
                sent.path("annotation_level").asText(),
                sent.path("title").textValue(),
                sent.path("message").asText());
        ApiError.require(!annotation.path().isEmpty(), "an annotation's path");
        ApiError.require(
                annotation.line() >= 1 && sent.path("end_line").asInt() >= annotation.line(), "an annotation's lines");
        ApiError.require(Set.of("notice", "warning", "failure").contains(annotation.level()), "annotation_level");
        ApiError.require(!annotation.message().isEmpty() && fits(sent.path("message")), "an annotation's message");
        ApiError.require(sent.path("title").asText().codePoints().count() <= 255, "an annotation's title");
        return annotation;
    }

    private static Check.Action action(JsonNode sent) {
        Map.of("label", 20, "description", 40, "identifier", 20).forEach((field, limit) -> {
            int length = sent.path(field).asText().length();
            ApiError.require(length > 0 && length <= limit, "an action's " + field);
        });
        return new Check.Action(
                sent.path("label").asText(), sent.path("identifier").asText());
    }

    static boolean fits(JsonNode text) {
        return text.asText().getBytes(UTF_8).length <= MAX_BYTES;
    }
}
