package dev.sluice.admission.run;

import dev.sluice.events.RunEvent.CellStatus;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what has changed in a run, in as many versions as its cells take. */
final class Announcement {
    private Announcement() {}

    static List<RunChanged> between(RunPlan plan, Progress before, Progress after, Instant now) {
        List<CellStatus> changed = IntStream.range(0, after.cells().size())
                .filter(index ->
                        before.version() == 0 || index >= before.cells().size() || differs(plan, index, before, after))
                .mapToObj(index -> status(plan, index, after.cells().get(index)))
                .toList();
        if (changed.isEmpty() && before.state() == after.state() && Objects.equals(before.hold(), after.hold())) {
            return List.of();
        }
        List<RunChanged> versions = new ArrayList<>();
        for (int from = 0; from == 0 || from < changed.size(); from += RunChanged.MAX_CELLS) {
            int to = Math.min(from + RunChanged.MAX_CELLS, changed.size());
            // The run ends only with the last of its cells.
            Progress told = to < changed.size() && after.state().isFinal() ? before : after;
            Hold hold = told.hold();
            versions.add(new RunChanged(
                    plan.info(),
                    before.version() + versions.size() + 1,
                    told.state(),
                    reason(plan, told),
                    hold == null ? null : hold.role().word(),
                    List.of(),
                    changed.subList(from, to),
                    now));
        }
        return versions;
    }

    private static @Nullable String reason(RunPlan plan, Progress progress) {
        Progress.Stop stop = progress.stop();
        Hold hold = progress.hold();
        if (progress.state() != RunState.WAITING) {
            return stop == null || progress.state() == RunState.PASSED ? null : stop.reason();
        }
        if (hold != null) {
            return hold.perRun()
                    ? "This pipeline runs only once approved."
                    : "Code from a fork runs only once approved.";
        }
        return plan.plan()
                .group()
                .map(group -> "Waiting for its turn in the concurrency group " + group.name() + ".")
                .orElse(null);
    }

    private static boolean differs(RunPlan plan, int index, Progress before, Progress after) {
        Cell old = before.cells().get(index);
        Cell now = after.cells().get(index);
        return !old.equals(now) && !status(plan, index, old).equals(status(plan, index, now));
    }

    private static CellStatus status(RunPlan plan, int index, Cell cell) {

        return new CellStatus(
                index,
                plan.jobOf(index).key(),
                plan.nameOf(index),
                cell.state(),
                cell.reason(),
                cell.attempts(),
                cell.cluster(),
                cell.blocks());
    }
}
