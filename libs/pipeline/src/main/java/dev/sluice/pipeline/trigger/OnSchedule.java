package dev.sluice.pipeline.trigger;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Map;

public record OnSchedule(String cron, ZoneId zone, Map<String, String> inputs) {
    /** The first firing that is later than the given moment. */
    public Instant next(Instant after) {
        WallClockCron times = WallClockCron.parse(cron);
        LocalDateTime time = times.next(LocalDateTime.ofInstant(after, zone));
        while (!firstReached(time).isAfter(after)) {
            time = times.next(time);
        }
        return firstReached(time);
    }

    /** A time that daylight saving skips is reached when the clocks jump; one that it repeats, on the first pass. */
    private Instant firstReached(LocalDateTime time) {
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        return change != null && change.isGap()
                ? change.getInstant()
                : time.atZone(zone).toInstant();
    }
}
