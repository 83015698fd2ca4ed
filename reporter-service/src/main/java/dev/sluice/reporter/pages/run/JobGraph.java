package dev.sluice.reporter.pages.run;

import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Jobs from left to right, each a column beyond all that it needs. Lengths are in pixels. */
public record JobGraph(int width, int height, List<Box> boxes, List<String> arrows) {
    private static final int WIDTH = 190;
    private static final int HEIGHT = 46;
    private static final int COLUMN = WIDTH + 44;
    private static final int ROW = HEIGHT + 12;
    private static final int MARGIN = 4;
    private static final int NAME_LETTERS = 19;
    private static final int CAPTION_LETTERS = 25;

    public record Box(ShownJob job, Label label, int x, int y, int width, int height) {
        public String name() {
            return Formats.shortened(job.key(), NAME_LETTERS);
        }

        public String caption() {
            long alike = job.cells().stream()
                    .filter(cell -> cell.label().equals(label))
                    .count();
            String share = job.cells().size() > 1 ? alike + "/" + job.cells().size() + " " : "";
            return Formats.shortened(share + label.text(), CAPTION_LETTERS);
        }

        /** Its only cell, or else its grid. */
        public String target() {
            return job.cells().size() == 1 ? job.cells().get(0).path() : "#job-" + job.number();
        }

        public String needs() {
            return String.join(", ", job.needs());
        }
    }

    static JobGraph of(List<ShownJob> jobs) {
        Map<String, List<String>> needs = new HashMap<>();
        jobs.forEach(job -> needs.put(job.key(), job.needs()));
        Map<String, Integer> columns = new HashMap<>();
        Map<Integer, Integer> filled = new HashMap<>();
        Map<String, Box> boxes = new LinkedHashMap<>();
        for (ShownJob job : jobs) {
            int column = columnOf(job.key(), needs, columns);
            int row = filled.merge(column, 1, Integer::sum) - 1;
            boxes.put(
                    job.key(), new Box(job, job.label(), MARGIN + column * COLUMN, MARGIN + row * ROW, WIDTH, HEIGHT));
        }
        List<String> arrows = boxes.values().stream()
                .flatMap(to -> to.job().needs().stream()
                        .flatMap(need -> Stream.ofNullable(boxes.get(need)))
                        .map(from -> arrow(from, to)))
                .toList();
        return new JobGraph(
                boxes.values().stream().mapToInt(Box::x).max().orElse(0) + WIDTH + MARGIN,
                boxes.values().stream().mapToInt(Box::y).max().orElse(0) + HEIGHT + 3 * MARGIN,
                List.copyOf(boxes.values()),
                arrows);
    }

    /** Admission has refused needs that form a cycle. */
    private static int columnOf(String job, Map<String, List<String>> needs, Map<String, Integer> known) {
        Integer column = known.get(job);
        if (column == null) {
            column = needs.getOrDefault(job, List.of()).stream()
                    .mapToInt(need -> columnOf(need, needs, known) + 1)
                    .max()
                    .orElse(0);
            known.put(job, column);
        }
        return column;
    }

    /** One that passes a column runs in the gap below a row, so that it does not seem to touch the jobs there. */
    private static String arrow(Box from, Box to) {
        int startX = from.x() + WIDTH;
        int startY = from.y() + HEIGHT / 2;
        int endY = to.y() + HEIGHT / 2;
        String start = "M" + startX + " " + startY;
        if (to.x() - from.x() == COLUMN) {
            return start + curve(startX, startY, endY);
        }
        int gapY = from.y() + (HEIGHT + ROW) / 2;
        int lastX = to.x() - COLUMN + WIDTH;
        return start + curve(startX, startY, gapY) + "H" + lastX + curve(lastX, gapY, endY);
    }

    private static String curve(int x, int fromY, int toY) {
        int middle = x + (COLUMN - WIDTH) / 2;
        return "C" + middle + " " + fromY + " " + middle + " " + toY + " " + (x + COLUMN - WIDTH) + " " + toY;
    }
}
