package dev.sluice.admission.run;

import dev.sluice.events.RunId;
import dev.sluice.messaging.Memo;
import dev.sluice.pipeline.plan.Group;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What brings a run back to a restored database. */
sealed interface RunMemo extends Memo {
    record Admitted(RunOrder order, @Nullable Group group, Progress progress) implements RunMemo {}

    /**
     * @param progress with only the cells that changed, so that a memo does not grow with the matrix
     * @param places those cells' places in the run, in rising order
     */
    record Moved(RunId run, Progress progress, List<Integer> places, Instant at) implements RunMemo {
        static Moved between(RunId run, Progress before, Progress after, Instant now) {
            List<Integer> places = IntStream.range(0, after.cells().size())
                    .filter(place -> place >= before.cells().size()
                            || !before.cells().get(place).equals(after.cells().get(place)))
                    .boxed()
                    .toList();
            return new Moved(
                    run, after.with(places.stream().map(after.cells()::get).toList()), places, now);
        }

        Progress applyTo(Progress before) {
            List<Cell> cells = new ArrayList<>(before.cells());
            for (int i = 0; i < places.size(); i++) {
                if (places.get(i) < cells.size()) {
                    cells.set(places.get(i), progress.cells().get(i));
                } else {
                    cells.add(progress.cells().get(i));
                }
            }
            return progress.with(cells);
        }
    }
}
