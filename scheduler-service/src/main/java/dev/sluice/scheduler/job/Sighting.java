package dev.sluice.scheduler.job;

import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.scheduler.judge.Tally;
import dev.sluice.scheduler.secrets.Mask;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an attempt's folder shows. A step can write there, so only well-formed lines are believed.
 *
 * @param withdrawn whether a cancel holds the claim
 * @param steps the indexes of those that have started
 * @param tally of the test reports, if they have been read
 */
public record Sighting(
        boolean withdrawn,
        Optional<Start> start,
        List<Integer> steps,
        Optional<ResultRecord> record,
        Optional<Tally> tally) {
    private static final Pattern STARTED = Pattern.compile("started ([\\w.,\\[\\]-]{1,8000}) ([\\d_]{0,31})\n");
    private static final Pattern STEP = Pattern.compile("step \\d{1,5}");

    /** @param job Slurm's id */
    public record Start(String nodes, Optional<String> job) {}

    public Sighting(boolean withdrawn, Optional<Start> start, List<Integer> steps, Optional<ResultRecord> record) {
        this(withdrawn, start, steps, record, Optional.empty());
    }

    public Sighting with(Optional<Tally> read) {
        return new Sighting(withdrawn, start, steps, record, read);
    }

    /** For while the reports are being read, when the record must not count yet. */
    public Sighting withoutRecord() {
        return new Sighting(withdrawn, start, steps, Optional.empty());
    }

    static Sighting parse(String look) {
        String[] files = look.split("\f", -1);
        if (files.length != 4) {
            return new Sighting(false, Optional.empty(), List.of(), Optional.empty());
        }
        Matcher started = STARTED.matcher(files[1]);
        Optional<Start> start = started.lookingAt()
                ? Optional.of(new Start(
                        started.group(1), Optional.of(started.group(2)).filter(id -> !id.isEmpty())))
                : Optional.empty();
        List<Integer> steps = files[1].lines()
                .filter(STEP.asMatchPredicate())
                .map(line -> Integer.valueOf(line.substring("step ".length())))
                .toList();
        return new Sighting(files[0].equals("cancel"), start, steps, ResultRecord.parse(files[2]));
    }

    Sighting masked(Mask mask) {
        return new Sighting(withdrawn, start, steps, record.map(found -> found.withText(mask::text)));
    }
}
