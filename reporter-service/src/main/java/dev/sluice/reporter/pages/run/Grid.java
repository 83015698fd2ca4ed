package dev.sluice.reporter.pages.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's cells as a table. Their names, such as "test (ib, gfx942, 8)", hold their values: one axis gives the columns,
 * and the others the rows. Where the names do not fit a table, there are no rows, and the cells are shown as tiles.
 */
public record Grid(ShownJob job, List<String> columns, List<Row> rows) {
    private static final Pattern NAME = Pattern.compile("[^(]* \\((.+)\\)");
    private static final int MAX_COLUMNS = 40;
    private static final int COMFORTABLE_COLUMNS = 12;
    private static final int MAX_SLOTS_PER_CELL = 3;
    private static final int LARGE = 60;

    public record Row(String name, List<Slot> slots) {}

    /** Flat, since each step of a template's expression is paid for a thousand times. A gap in the matrix has no path. */
    public record Slot(String path, String style, String description, String caption) {
        private static final Slot GAP = new Slot("", "", "", "");

        static Slot of(@Nullable ShownCell cell) {
            return cell == null
                    ? GAP
                    : new Slot(
                            cell.path(),
                            cell.label().style(),
                            cell.name() + ": " + cell.label().text(),
                            cell.caption());
        }
    }

    static Grid of(ShownJob job) {
        List<List<String>> values = job.cells().stream().map(Grid::valuesOf).toList();
        int axes = values.isEmpty() ? 0 : values.get(0).size();
        Grid tiles = new Grid(job, List.of(), List.of());
        if (axes < 2 || values.stream().anyMatch(own -> own.size() != axes)) {
            return tiles;
        }
        List<List<String>> choices = IntStream.range(0, axes)
                .mapToObj(axis ->
                        values.stream().map(own -> own.get(axis)).distinct().toList())
                .toList();
        int across = IntStream.range(0, axes)
                .boxed()
                .max(Comparator.comparingInt(
                                (Integer axis) -> fitness(choices.get(axis).size()))
                        .thenComparing(axis -> axis))
                .orElseThrow();
        List<String> columns = choices.get(across);
        Map<String, Map<String, ShownCell>> table = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            List<String> others = new ArrayList<>(values.get(i));
            String column = others.remove(across);
            if (table.computeIfAbsent(String.join(", ", others), row -> new HashMap<>())
                            .put(column, job.cells().get(i))
                    != null) {
                return tiles;
            }
        }
        if (columns.size() > MAX_COLUMNS || table.size() * columns.size() > MAX_SLOTS_PER_CELL * values.size()) {
            return tiles;
        }
        return new Grid(
                job,
                columns,
                table.entrySet().stream()
                        .map(row -> new Row(
                                row.getKey(),
                                columns.stream()
                                        .map(column -> Slot.of(row.getValue().get(column)))
                                        .toList()))
                        .toList());
    }

    /** A large job that has passed starts folded. */
    public boolean startsOpen() {
        return job.cells().size() <= LARGE || !job.label().isPassed();
    }

    /** The widest axis that fits a screen, or else the narrowest that tells cells apart. */
    private static int fitness(int columns) {
        if (columns == 1) {
            return Integer.MIN_VALUE;
        }
        return columns <= COMFORTABLE_COLUMNS ? columns : -columns;
    }

    private static List<String> valuesOf(ShownCell cell) {
        Matcher name = NAME.matcher(cell.name());
        return name.matches() ? List.of(name.group(1).split(", ", -1)) : List.of();
    }
}
