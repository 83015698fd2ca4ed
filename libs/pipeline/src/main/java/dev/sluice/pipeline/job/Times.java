package dev.sluice.pipeline.job;

import dev.sluice.slurm.SlurmTime;
import dev.sluice.yaml.Scalars;
import java.time.Duration;

/** Time limits, spelled as 90m or in any of Slurm's ways. */
public final class Times {
    private static final Duration MAX = Duration.ofDays(365);

    private Times() {}

    public static Duration parse(String text) {
        Duration time = SlurmTime.parse(text).orElseGet(() -> Scalars.duration(text));
        if (time.compareTo(MAX) > 0) {
            throw Scalars.expected("a time within the limit of 365 days", text);
        }
        return time;
    }
}
