package dev.sluice.cli.artifacts;

import dev.sluice.api.RunView;
import dev.sluice.cli.status.Cells;
import dev.sluice.events.AttemptId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A folder for each attempt, named after its cell: {@code test (ib)} gives test-ib. */
final class FolderNames {
    private static final int LONGEST = 100;

    private FolderNames() {}

    /** An attempt that was retried, or whose name another cell shares, has its id behind the name. */
    static Map<AttemptId, String> of(RunView run) {
        Map<String, Long> uses = run.cells().stream()
                .collect(Collectors.groupingBy(cell -> safe(cell).toLowerCase(Locale.ROOT), Collectors.counting()));
        Map<AttemptId, String> names = new HashMap<>();
        for (RunView.Cell cell : run.cells()) {
            String name = safe(cell);
            for (RunView.Attempt attempt : cell.attempts()) {
                boolean alone = uses.getOrDefault(name.toLowerCase(Locale.ROOT), 0L) == 1
                        && Cells.lastAttempt(cell).equals(Optional.of(attempt));
                names.put(attempt.id(), alone ? name : name + "@" + attempt.id());
            }
        }
        return names;
    }

    private static String safe(RunView.Cell cell) {
        String name = cell.name().replaceAll("[^\\w.]+", "-").replaceAll("^[-.]+|-+$", "");
        return name.isEmpty() ? "cell" : name.substring(0, Math.min(name.length(), LONGEST));
    }
}
