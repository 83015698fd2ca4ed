package dev.sluice.scheduler.drive;

import dev.sluice.scheduler.attempt.Queued;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shares a cluster's free places: each goes to the repository that has the fewest jobs, or has waited longest. */
final class FairShare {
    private FairShare() {}

    /**
     * @param waiting the oldest first
     * @param load how many jobs each repository has
     */
    static List<Queued> of(int room, List<Queued> waiting, Map<String, Integer> load) {
        record Turn(Queued attempt, int ahead) {}
        Map<String, Integer> jobs = new HashMap<>(load);
        List<Turn> turns = new ArrayList<>();
        waiting.forEach(attempt -> turns.add(new Turn(attempt, jobs.merge(attempt.repository(), 1, Integer::sum))));
        return turns.stream()
                .sorted(Comparator.comparingInt(Turn::ahead))
                .limit(room)
                .map(Turn::attempt)
                .toList();
    }
}
