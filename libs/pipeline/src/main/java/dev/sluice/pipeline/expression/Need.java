package dev.sluice.pipeline.expression;

import dev.sluice.events.CellState;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** How a needed job ended. */
public record Need(CellState result, Map<String, String> outputs) {
    static final Shape SHAPE = Shape.map(new TreeMap<>(Map.of(
            "result",
                    Shape.oneOf(Arrays.stream(CellState.values())
                            .filter(CellState::isFinal)
                            .map(CellState::word)
                            .toList()),
            "outputs", Shape.of(Kind.TEXT_MAP))));

    Datum datum() {
        Map<String, Datum> texts = new TreeMap<>();
        outputs.forEach((key, value) -> texts.put(key, Datum.text(value)));
        return new Datum.Members(
                new TreeMap<>(Map.of("result", Datum.text(result.word()), "outputs", new Datum.Members(texts))));
    }
}
