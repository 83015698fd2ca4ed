package dev.sluice.reporter.pages.run;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.events.CellState;
import dev.sluice.reporter.pages.Label;
import java.util.LinkedHashMap;
import java.util.List;

/** @param number its place in the run */
public record ShownJob(int number, String key, List<String> needs, List<ShownCell> cells) {
    public record Count(Label label, long cells) {}

    /** That of the cell of most concern. */
    public Label label() {
        return cells.stream().min(ShownCell.TROUBLE_FIRST).map(ShownCell::label).orElse(Label.of(CellState.WAITING));
    }

    public List<Count> tally() {
        return tally(cells);
    }

    static List<Count> tally(List<ShownCell> cells) {
        return cells.stream()
                .sorted(ShownCell.TROUBLE_FIRST)
                .collect(groupingBy(ShownCell::label, LinkedHashMap::new, counting()))
                .entrySet()
                .stream()
                .map(entry -> new Count(entry.getKey(), entry.getValue()))
                .toList();
    }
}
