package dev.sluice.slurm;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's spellings of a time limit. */
public final class SlurmTime {
    private static final Pattern CLOCK = Pattern.compile("(?:(\\d{1,4})-)?(\\d{1,6})(?::(\\d{1,4}))?(?::(\\d{1,4}))?");

    private SlurmTime() {}

    /** Reads M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Zero means no limit to Slurm, so it is not a time here. */
    public static Optional<Duration> parse(String text) {
        Matcher clock = CLOCK.matcher(text);
        if (!clock.matches()) {
            return Optional.empty();
        }
        boolean startsWithHours = clock.group(1) != null || clock.group(4) != null;
        Duration time = startsWithHours
                ? Duration.ofDays(number(clock, 1))
                        .plusHours(number(clock, 2))
                        .plusMinutes(number(clock, 3))
                        .plusSeconds(number(clock, 4))
                : Duration.ofMinutes(number(clock, 2)).plusSeconds(number(clock, 3));
        return time.isZero() ? Optional.empty() : Optional.of(time);
    }

    public static String format(Duration time) {
        String clock = String.format(
                Locale.ROOT, "%02d:%02d:%02d", time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart());
        return time.toDays() == 0 ? clock : time.toDays() + "-" + clock;
    }

    private static long number(Matcher clock, int group) {
        return Long.parseLong(requireNonNullElse(clock.group(group), "0"));
    }
}
