package dev.sluice.admission.run;

import dev.sluice.events.CellState;
import dev.sluice.events.Provision;
import dev.sluice.pipeline.plan.Download;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which attempts' artifacts a cell starts with. */
final class Downloads {
    private Downloads() {}

    /** Artifacts are stored after the verdict, and before the attempt is collected. */
    static boolean areStored(RunPlan plan, int cell, List<Cell> cells) {
        return plan.downloadsOf(cell).stream()
                .filter(download -> download.run().isEmpty())
                .flatMapToInt(download -> sources(plan, download))
                .noneMatch(index -> cells.get(index).live());
    }

    static List<Provision.Download> of(RunPlan plan, int cell, List<Cell> cells) {
        return plan.downloadsOf(cell).stream()
                .flatMap(download -> download.run().isEmpty()
                        ? from(plan, download, cells).stream()
                        : plan.order().borrowed().getOrDefault(keyOf(download), List.of()).stream()
                                .filter(source -> download.takes(source.cell())))
                .distinct()
                .toList();
    }

    /** The last attempts of the cells of that plan which the download names. */
    static List<Provision.Download> from(RunPlan plan, Download download, List<Cell> cells) {
        return sources(plan, download)
                .mapToObj(index -> cells.get(index)
                        .lastAttempt(plan.order().id(), index)
                        .map(attempt -> new Provision.Download(
                                attempt, plan.nameOf(index), cells.get(index).state() == CellState.PASSED)))
                .flatMap(Optional::stream)
                .toList();
    }

    static String keyOf(Download download) {
        return download.run().orElseThrow() + " " + download.job();
    }

    private static IntStream sources(RunPlan plan, Download download) {
        return plan.job(download.job()).cells().filter(index -> download.takes(plan.nameOf(index)));
    }
}
