package dev.sluice.pipeline.expression;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The right word for what people bring from GitHub Actions' expressions. */
final class Habits {
    private static final Map<String, String> WORDS =
            Map.of("success", "passed", "failure", "failed", "workflow_dispatch", "manual", "issue_comment", "comment");

    private Habits() {}

    static Optional<String> word(String typed) {
        return Optional.ofNullable(WORDS.get(typed));
    }

    static Optional<String> name(List<String> path) {
        return Optional.ofNullable(
                switch (path.get(0)) {
                    case "github" -> "write " + github(String.join(".", path.subList(1, path.size())));
                    case "secrets" -> "expressions cannot read secrets";
                    case "env", "vars" ->
                        "expressions cannot read variables; use $NAME in the script, or declare an input";
                    case "steps" ->
                        "expressions are worked out before the first step; pass values on through $SLUICE_ENV";
                    case "runner", "job", "strategy" -> "scripts have SLUICE_CLUSTER, SLUICE_JOB and SLUICE_CELL_INDEX";
                    default -> null;
                });
    }

    private static String github(String field) {
        return switch (field) {
            case "event_name" -> "event.name";
            case "sha", "event.pull_request.head.sha" -> "event.sha";
            case "actor" -> "event.actor";
            case "ref", "ref_name", "head_ref" -> "event.branch, which has no refs/heads/";
            case "event.number", "event.pull_request.number" -> "event.pr";
            case "event.pull_request.head.repo.fork" -> "event.fork";
            default ->
                field.startsWith("event.inputs.")
                        ? field.substring("event.".length())
                        : "event, which has "
                                + String.join(", ", EventFacts.SHAPE.members().keySet());
        };
    }

    static Optional<String> function(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "success", "failure", "always" -> "write `when: " + name + "` beside `if`";
                    case "cancelled" -> "a step with `when: always` also runs on a cancel";
                    case "contains" -> "write text.contains('part'), or 'item' in list";
                    case "startsWith", "endsWith" -> "write text." + name + "('part')";
                    case "format" -> "join text with +";
                    case "fromJSON", "fromJson" -> "use a matrix with from-file, or text.split(',')";
                    default -> null;
                });
    }
}
