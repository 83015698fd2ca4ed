package dev.sluice.pipeline.expression;

import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What started a run, as expressions see it under the name event. */
public record EventFacts(
        Trigger name,
        @Nullable Integer pr,
        @Nullable String branch,
        Sha sha,
        String actor,
        boolean fork,
        List<String> labels) {
    static final Shape SHAPE = Shape.map(new TreeMap<>(Map.of(
            "name",
                    Shape.oneOf(
                            Arrays.stream(Trigger.values()).map(Trigger::word).toList()),
            "pr", Shape.of(Kind.NUMBER),
            "branch", Shape.of(Kind.TEXT),
            "sha", Shape.of(Kind.TEXT),
            "actor", Shape.of(Kind.TEXT),
            "fork", Shape.of(Kind.BOOLEAN),
            "labels", Shape.of(Kind.TEXTS))));

    Datum datum() {
        return new Datum.Members(new TreeMap<>(Map.of(
                "name", Datum.text(name.word()),
                "pr", Datum.unquoted(Objects.toString(pr, "0")),
                "branch", Datum.text(Objects.toString(branch, "")),
                "sha", Datum.text(sha.value()),
                "actor", Datum.text(actor),
                "fork", Datum.unquoted(String.valueOf(fork)),
                "labels",
                        new Datum.Items(labels.stream().<Datum>map(Datum::text).toList()))));
    }
}
