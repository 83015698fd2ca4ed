package dev.sluice.scheduler.drive;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Backs off from Slurm's submit limits. A lane holds the jobs of one login, account, QOS and partition, so a limit that
 * one lane has met keeps no other waiting.
 */
final class Lanes {
    /** One call stages an array, and a cancel of one of its tasks waits for that call. */
    static final int MAX_ARRAY = 100;

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final int MAX_DOUBLINGS = 4;

    private final Map<String, Lane> lanes = new HashMap<>();

    /** @param width the largest array worth trying */
    private record Lane(int width, int refusals, Instant opensAt) {}

    synchronized int width(String lane) {
        Lane known = lanes.get(lane);
        return known == null ? MAX_ARRAY : known.width();
    }

    synchronized void accepted(String lane) {
        lanes.computeIfPresent(
                lane, (same, was) -> was.width() * 2 >= MAX_ARRAY ? null : new Lane(was.width() * 2, 0, Instant.MIN));
    }

    /** Fewer jobs may fit at once. Returns whether the lane is closed, because not even one did. */
    synchronized boolean refused(String lane, int jobs, Instant now) {
        if (jobs > 1) {
            lanes.put(lane, new Lane(jobs / 2, 0, Instant.MIN));
            return false;
        }
        int refusals = lanes.getOrDefault(lane, new Lane(1, 0, now)).refusals();
        Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(refusals, MAX_DOUBLINGS));
        lanes.put(lane, new Lane(1, refusals + 1, now.plus(pause)));
        return true;
    }

    /** With the time at which each opens. */
    synchronized Map<String, Instant> closed(Instant now) {
        return lanes.entrySet().stream()
                .filter(lane -> lane.getValue().opensAt().isAfter(now))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, lane -> lane.getValue().opensAt()));
    }
}
