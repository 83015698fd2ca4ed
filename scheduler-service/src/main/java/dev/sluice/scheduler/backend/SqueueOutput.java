package dev.sluice.scheduler.backend;

import dev.sluice.scheduler.backend.Backend.Presence;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.JobEnd.Cause;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads rows of name, id, state and reason. */
final class SqueueOutput {
    private static final Pattern ROW =
            Pattern.compile("([\\w-]+) *\\|(\\d{1,20}) *\\|([A-Z_]{1,40}) *\\|(.{0,200}).*\\|");
    private static final String END = "end";

    private SqueueOutput() {}

    /** By job name. A job missing here counts as gone, so a list that is cut short or unreadable is refused whole. */
    static Map<String, Presence> read(String output) {
        List<String> lines = output.lines().map(String::strip).toList();
        if (lines.isEmpty() || !lines.get(lines.size() - 1).equals(END)) {
            throw new VerbFailure("squeue's list of jobs was cut short");
        }
        Map<String, Presence> jobs = new HashMap<>();
        for (String line : lines.subList(0, lines.size() - 1)) {
            Matcher row = ROW.matcher(line);
            if (!row.matches()) {
                throw new VerbFailure("cannot read this row of squeue: " + line);
            }
            Optional<JobEnd> end = end(row.group(3), row.group(4).strip());
            jobs.merge(row.group(1), new Presence(Optional.of(row.group(2)), end), SqueueOutput::ofTwins);
        }
        return jobs;
    }

    /** Any state not named here, such as COMPLETING or one of a later Slurm, may still hold nodes. */
    private static Optional<JobEnd> end(String state, String reason) {
        Cause cause = switch (state) {
            case "TIMEOUT", "DEADLINE" -> Cause.TIME_LIMIT;
            case "CANCELLED" -> Cause.CANCELLED;
            case "NODE_FAIL", "BOOT_FAIL" -> Cause.NODE_FAILURE;
            case "PREEMPTED" -> Cause.PREEMPTED;
            case "OUT_OF_MEMORY" -> Cause.OUT_OF_MEMORY;
            case "FAILED" ->
                reason.equals("JobLaunchFailure") || reason.startsWith("RaisedSignal") ? Cause.DIED : Cause.UNEXPLAINED;
            case "COMPLETED" -> Cause.UNEXPLAINED;
            default -> null;
        };
        String detail = "Slurm says " + state + (reason.equals("None") ? "" : ", " + reason);
        return Optional.ofNullable(cause).map(known -> new JobEnd(known, detail));
    }

    /** A name is gone when all its jobs are. The twin that lost the claim exits 0, and explains nothing. */
    private static Presence ofTwins(Presence one, Presence other) {
        if (one.end().isEmpty() || other.end().isEmpty()) {
            return one.end().isEmpty() ? one : other;
        }
        return one.end().get().cause() == Cause.UNEXPLAINED ? other : one;
    }
}
