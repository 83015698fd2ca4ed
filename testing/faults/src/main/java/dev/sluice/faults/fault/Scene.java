package dev.sluice.faults.fault;

import dev.sluice.faults.check.Evidence;
import dev.sluice.faults.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What faults act on, and their record of what they did. */
public final class Scene {
    final Rig rig;
    final Set<String> cancelledRuns = ConcurrentHashMap.newKeySet();
    final Set<String> undecodable = ConcurrentHashMap.newKeySet();
    final List<Evidence.Span> fullDisks = new CopyOnWriteArrayList<>();
    final List<Recovery> recoveries = new CopyOnWriteArrayList<>();

    /** From a kill until its successor was ready. */
    public record Recovery(String process, Duration time) {}

    public Scene(Rig rig) {
        this.rig = rig;
    }

    public Evidence.Harm harm() {
        return new Evidence.Harm(Set.copyOf(cancelledRuns), List.copyOf(fullDisks), Set.copyOf(undecodable));
    }

    public List<Recovery> recoveries() {
        return List.copyOf(recoveries);
    }
}
