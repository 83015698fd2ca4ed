package dev.sluice.pipeline.trigger;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20/15 * * * *    | UTC              | 2027-01-04T10:00 01-04T10:20 01-04T10:35 01-04T10:50 01-04T11:20
            0 0 13 * FRI     | UTC              | 2027-01-04T00:00 01-08T00:00 01-13T00:00 01-15T00:00
            0 0 30 2 mon     | UTC              | 2027-01-04T00:00 02-01T00:00 02-08T00:00
            0 0 * * 7        | UTC              | 2027-01-04T00:00 01-10T00:00 01-17T00:00
            0 0 * * SUN-TUE  | UTC              | 2027-01-04T00:00 01-05T00:00 01-10T00:00 01-11T00:00
            0 0 * * mon/3    | UTC              | 2027-01-04T00:00 01-07T00:00 01-11T00:00
            0 0 * * SAT-SUN  | UTC              | 2027-01-04T00:00 01-09T00:00 01-10T00:00 01-16T00:00
            0 0 31 JAN-MAY * | UTC              | 2027-01-04T00:00 01-31T00:00 03-31T00:00 05-31T00:00
            0 9 * * *        | Asia/Kolkata     | 2027-01-04T00:00 01-04T03:30 01-05T03:30
            30 2 * * *       | America/New_York | 2027-03-13T00:00 03-13T07:30 03-14T07:00 03-15T06:30
            */30 2,3 * * *   | America/New_York | 2027-03-14T00:00 03-14T07:00 03-14T07:30 03-15T06:00
            30 1 * * *       | America/New_York | 2027-11-07T00:00 11-07T05:30 11-08T06:30
            30 1 * * *       | America/New_York | 2027-11-07T06:10 11-08T06:30
            0 * * * *        | America/New_York | 2027-11-07T04:30 11-07T05:00 11-07T07:00
            """)
    void firingsFollowTheClockOnTheWall(String cron, String zone, String utcTimes) {
        OnSchedule schedule = schedule(cron, zone);
        List<String> times = List.of(utcTimes.split(" "));
        Instant at = Instant.parse(times.get(0) + ":00Z");
        for (String expected : times.subList(1, times.size())) {
            at = schedule.next(at);
            assertThat(at).isEqualTo("2027-" + expected + ":00Z");
        }
    }

    @Test
    void aLeapDayIsWaitedForAndAFiringHasNoSeconds() {
        assertThat(schedule("0 0 29 2 *", "UTC").next(Instant.parse("2028-02-29T00:00:00.001Z")))
                .isEqualTo("2032-02-29T00:00:00Z");
        assertThat(schedule("* * * * *", "UTC").next(Instant.parse("2027-01-04T00:00:59.999Z")))
                .isEqualTo("2027-01-04T00:01:00Z");
    }

    @Test
    void randomExpressionsFireWhenASearchOfTheCalendarSaysSo() {
        Random random = new Random(3);
        List<String> wrong = new ArrayList<>();
        for (int sample = 0; sample < 1000; sample++) {
            List<Field> fields = List.of(
                    Field.of(random, 0, 59),
                    Field.of(random, 0, 23),
                    Field.of(random, 1, 31),
                    Field.of(random, 1, 12),
                    Field.of(random, 0, 6));
            String cron = fields.stream().map(Field::text).collect(joining(" "));
            Instant after = Instant.parse("2027-01-01T00:00:00Z").plusSeconds(random.nextInt(60_000_000));
            Optional<Instant> expected = search(fields, after);
            Optional<Instant> found = On.faults(yaml(cron, "UTC")).isEmpty()
                    ? Optional.of(schedule(cron, "UTC").next(after))
                    : Optional.empty();
            if (!found.equals(expected)) {
                wrong.add(cron + " after " + after + ": " + found + ", not " + expected);
            }
        }
        assertThat(wrong).isEmpty();
    }

    private record Field(String text, BitSet values) {
        static Field of(Random random, int min, int max) {
            int from = random.nextInt(min, max + 1);
            int to = random.nextInt(from, max + 1);
            int step = random.nextInt(2, 6);
            return switch (random.nextInt(8)) {
                case 0 -> range(String.valueOf(from), from, from, 1);
                case 1 -> range(from + "-" + to, from, to, 1);
                case 2 -> range("*/" + step, min, max, step);
                case 3 -> range(from + "/" + step, from, max, step);
                case 4 -> range(from + "-" + to + "/" + step, from, to, step);
                case 5 -> range(to + "," + from, from, to, Math.max(1, to - from));
                default -> range("*", min, max, 1);
            };
        }

        static Field range(String text, int from, int to, int step) {
            BitSet values = new BitSet();
            IntStream.iterate(from, value -> value <= to, value -> value + step).forEach(values::set);
            return new Field(text, values);
        }
    }

    private static Optional<Instant> search(List<Field> fields, Instant after) {
        boolean either =
                !fields.get(2).text().equals("*") && !fields.get(4).text().equals("*");
        LocalDate first = LocalDate.ofInstant(after, ZoneOffset.UTC);
        for (LocalDate date : first.datesUntil(first.plusYears(5)).toList()) {
            boolean day = fields.get(2).values().get(date.getDayOfMonth());
            boolean weekday = fields.get(4).values().get(date.getDayOfWeek().getValue() % 7);
            if (fields.get(3).values().get(date.getMonthValue()) && (either ? day || weekday : day && weekday)) {
                for (int minute = 0; minute < 24 * 60; minute++) {
                    Instant time = date.atStartOfDay().plusMinutes(minute).toInstant(ZoneOffset.UTC);
                    if (fields.get(0).values().get(minute % 60)
                            && fields.get(1).values().get(minute / 60)
                            && time.isAfter(after)) {
                        return Optional.of(time);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static OnSchedule schedule(String cron, String zone) {
        return On.valid(yaml(cron, zone)).schedule().get(0);
    }

    private static String yaml(String cron, String zone) {
        return "{schedule: [{cron: '" + cron + "', timezone: " + zone + "}]}";
    }
}
