package dev.sluice.pipeline.job;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.pipeline.expression.Variables;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A step's run: text. Expressions are kept out of it, since a branch's name or an input could then be run as code. */
public final class Script {
    private static final Pattern EXPRESSION = Pattern.compile("\\$\\{\\{\\s*+(?:([\\w.-]{1,200})\\s*+}})?");
    private static final int MAX_NAMED = 5;

    private Script() {}

    public static String checked(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("the script is empty");
        }
        String advice = EXPRESSION
                .matcher(Variables.value(text))
                .results()
                .map(found -> advice(requireNonNullElse(found.group(1), "")))
                .distinct()
                .limit(MAX_NAMED)
                .collect(Collectors.joining("; "));
        if (!advice.isEmpty()) {
            throw new IllegalArgumentException(
                    "${{ }} is not allowed in a script, where its value would be run as code; " + advice);
        }
        return text;
    }

    private static String advice(String name) {
        String rest = name.substring(name.indexOf('.') + 1);
        String variable = switch (name) {
            case "event.sha", "github.sha" -> "SLUICE_SHA";
            case "event.name", "github.event_name" -> "SLUICE_EVENT";
            case "event.pr", "github.event.number", "github.event.pull_request.number" -> "SLUICE_PR";
            case "github.run_id" -> "SLUICE_RUN_ID";
            case "github.workspace" -> "SLUICE_WORKSPACE";
            default ->
                name.startsWith("inputs.")
                        ? Variables.name(Variables.INPUT, rest)
                        : name.startsWith("matrix.")
                                ? Variables.name(Variables.MATRIX, rest)
                                : name.startsWith("env.") ? rest : "";
        };
        return variable.isEmpty() ? "set a variable to it under env:, and use that" : "write \"$" + variable + "\"";
    }
}
