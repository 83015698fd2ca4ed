package dev.sluice.pipeline.trigger;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.sluice.yaml.Scalars;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/** A POSIX cron expression, on a clock that has no time zone. */
final class WallClockCron {
    private static final int MAX_LENGTH = 200;
    private static final Pattern FIELDS = Pattern.compile("[\\w*,/-]+(?: [\\w*,/-]+){4}");
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final LocalDateTime LEAP_YEAR = LocalDateTime.of(2024, 1, 1, 0, 0);

    private final ExecutionTime times;

    private WallClockCron(ExecutionTime times) {
        this.times = times;
    }

    /** The expression with single spaces, or an {@link IllegalArgumentException} that says what is wrong with it. */
    static String checked(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("a cron expression may have at most " + MAX_LENGTH + " characters");
        }
        String cron = text.strip().replaceAll("\\s+", " ");
        Scalars.matching(cron, FIELDS, "five fields (minute, hour, day, month, weekday) such as '0 2 * * *'");
        parse(cron).next(LEAP_YEAR);
        return cron;
    }

    static WallClockCron parse(String cron) {
        try {
            return new WallClockCron(ExecutionTime.forCron(PARSER.parse(withWeekFromSunday(cron))));
        } catch (RuntimeException e) {
            String reason = String.valueOf(e.getMessage())
                    .replace("Failed to parse cron expression. ", "")
                    .replace("For input string: ", "expected a small number, not ");
            throw new IllegalArgumentException(Scalars.quote(cron) + " is not a cron expression: " + reason, e);
        }
    }

    /** To cron-utils SUN is 7 alone, so it would refuse SUN-TUE, and read 1/2 as including Sunday. */
    private static String withWeekFromSunday(String cron) {
        int weekday = cron.lastIndexOf(' ') + 1;
        return cron.substring(0, weekday)
                + cron.substring(weekday)
                        .replaceAll("(?i)(^|,)SUN", "$10")
                        .replaceAll("(^|,)([0-6]|[a-zA-Z]{3})/", "$1$2-6/");
    }

    LocalDateTime next(LocalDateTime after) {
        return times.nextExecution(after.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
                .orElseThrow(() -> new IllegalArgumentException("this never fires: none of its months has such a day"))
                .toLocalDateTime();
    }
}
