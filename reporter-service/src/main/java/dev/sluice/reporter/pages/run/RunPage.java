package dev.sluice.reporter.pages.run;

import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.api.Waiting;
import dev.sluice.reporter.pages.Formats;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All below a run's heading. Only the grids grow with the matrix; every cell has a page of its own for the rest.
 *
 * @param broken the first cells that went wrong
 * @param alsoBroken the next ones, by name only
 * @param cards the cells of most concern, in an order that stays while the run goes on
 */
public record RunPage(
        String blame,
        @Nullable String reason,
        List<ShownJob.Count> tally,
        List<Wait> waits,
        TestsPage.Totals tests,
        List<CellCard> broken,
        List<ShownCell> alsoBroken,
        int unnamedBroken,
        JobGraph graph,
        List<Grid> grids,
        Timeline timeline,
        List<CellCard> cards) {
    private static final int MAX_BROKEN = 5;
    private static final int MAX_NAMED = 12;
    private static final int MAX_CARDS = 20;
    private static final int MAX_WAITS = 5;

    /** Cells that wait on one cluster for one reason. */
    public record Wait(
            String cells,
            @Nullable String cluster,
            String reason,
            @Nullable Instant expectedStart) {}

    static RunPage of(Overview run, TestList tests, CellCards cellCards) {
        List<ShownCell> cells =
                run.cells().stream().sorted(ShownCell.TROUBLE_FIRST).toList();
        List<ShownCell> trouble = cells.stream().filter(ShownCell::isTrouble).toList();
        List<ShownJob> jobs = run.jobs();
        return new RunPage(
                Blame.of(run),
                run.run().view().reason(),
                ShownJob.tally(cells),
                waits(cells),
                TestsPage.Totals.of(tests),
                trouble.stream().limit(MAX_BROKEN).map(cellCards::withEvidence).toList(),
                trouble.stream().skip(MAX_BROKEN).limit(MAX_NAMED).toList(),
                Math.max(0, trouble.size() - MAX_BROKEN - MAX_NAMED),
                JobGraph.of(jobs),
                jobs.stream().map(Grid::of).toList(),
                Timeline.of(run),
                cells.stream()
                        .limit(MAX_CARDS)
                        .sorted(Comparator.comparingInt(ShownCell::number))
                        .map(cellCards::brief)
                        .toList());
    }

    private static List<Wait> waits(List<ShownCell> cells) {
        record Cause(@Nullable String cluster, String reason) {}
        Map<Cause, List<RunView.Pending>> byCause = new LinkedHashMap<>();
        for (ShownCell cell : cells) {
            ShownCell.newest(cell.view()).ifPresent(attempt -> {
                RunView.Pending pending = attempt.pending();
                if (pending != null) {
                    byCause.computeIfAbsent(new Cause(attempt.cluster(), pending.reason()), cause -> new ArrayList<>())
                            .add(pending);
                }
            });
        }
        return byCause.entrySet().stream()
                .limit(MAX_WAITS)
                .map(entry -> new Wait(
                        Formats.count(entry.getValue().size(), "cell"),
                        entry.getKey().cluster(),
                        Waiting.inWords(entry.getValue().get(0)),
                        entry.getValue().stream()
                                .map(RunView.Pending::expectedStart)
                                .filter(Objects::nonNull)
                                .min(Comparator.naturalOrder())
                                .orElse(null)))
                .toList();
    }
}
