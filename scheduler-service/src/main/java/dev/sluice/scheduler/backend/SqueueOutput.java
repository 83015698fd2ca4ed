package dev.sluice.scheduler.backend;

import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.backend.Survey.Absent;
import dev.sluice.scheduler.backend.Survey.Ended;
import dev.sluice.scheduler.backend.Survey.Pending;
import dev.sluice.scheduler.backend.Survey.Presence;
import dev.sluice.scheduler.backend.Survey.Running;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.scheduler.judge.JobEnd.Cause;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what slurm.sh's survey prints. Jobs are known by name, since Slurm reuses ids. */
final class SqueueOutput implements Survey {
    private static final Pattern ROW = Pattern.compile("(?<name>.*?)\\|(?<id>\\d{1,20})\\|(?<index>\\d{1,10}|N/A)"
            + "\\|(?<state>[A-Z_]{1,40})\\|(?<start>[^|]*)\\|(?<partitions>[^|]*)\\|(?<nodes>[^|]*)\\|(?<reason>.*)");
    private static final Pattern NODES = Pattern.compile("[\\w.,\\[\\]-]+");
    private static final Pattern SECONDS = Pattern.compile("\\d{1,11}");
    /** Limits on a single job. Those on a user or a group pass as other jobs end. */
    private static final Pattern HOPELESS =
            Pattern.compile("Partition(NodeLimit|TimeLimit|Config|MinNodes|MaxNodes)|BadConstraints|MaxMemPerLimit"
                    + "|(QOS|Assoc)Max\\w+Per(Job|Node)(Limit)?|QOSMin\\w+|(QOS|Account)NotAllowed");

    private static final String END = "end";
    private static final Presence FORGOTTEN = new Absent(new JobEnd(Cause.UNEXPLAINED, "Slurm no longer knows it"));

    private final JobNames names;
    private final Map<AttemptId, List<Row>> byAttempt = new HashMap<>();
    /** Tasks that were cancelled together before they started share a row with no index. By name and id. */
    private final Map<String, JobEnd> endedArrays = new HashMap<>();

    private final List<String> strangers = new ArrayList<>();

    private record Row(String id, Optional<String> index, Presence presence) {
        boolean isActive() {
            return presence instanceof Pending || (presence instanceof Running running && !running.leaving());
        }

        /** A name is gone when all its jobs are. The twin that lost the claim exits 0, and explains nothing. */
        int weight() {
            if (presence instanceof Ended ended) {
                return ended.end().cause() == Cause.UNEXPLAINED ? 0 : 1;
            }
            return isActive() ? 3 : 2;
        }
    }

    /** A job missing here counts as gone, so a list that is cut short or unreadable is refused whole. */
    SqueueOutput(String output, JobNames names) {
        this.names = names;
        List<String> lines = output.lines().map(String::strip).toList();
        if (lines.isEmpty() || !lines.get(lines.size() - 1).equals(END)) {
            throw new VerbFailure("squeue's list of jobs was cut short");
        }
        lines.subList(0, lines.size() - 1).forEach(this::add);
    }

    private void add(String line) {
        Matcher fields = ROW.matcher(line);
        if (!fields.matches()) {
            throw new VerbFailure("cannot read this row of squeue: " + line);
        }
        String name = fields.group("name");
        String id = fields.group("id");
        Optional<String> index = Optional.of(fields.group("index")).filter(text -> !text.equals("N/A"));
        Row row = new Row(id, index, presence(id + index.map(cell -> "_" + cell).orElse(""), fields));
        Optional<AttemptId> attempt = names.attempt(name, index);
        if (attempt.isPresent()) {
            byAttempt.computeIfAbsent(attempt.get(), same -> new ArrayList<>()).add(row);
        } else if (row.presence() instanceof Ended ended) {
            endedArrays.put(name + "|" + id, ended.end());
        } else if (row.isActive()) {
            strangers.add(name);
        }
    }

    /** Any state not named here, such as SUSPENDED or one of a later Slurm, may still hold nodes. */
    private static Presence presence(String job, Matcher fields) {
        String state = fields.group("state");
        String reason = fields.group("reason");
        if (state.equals("PENDING")) {
            Optional<Instant> start = Optional.of(fields.group("start"))
                    .filter(SECONDS.asMatchPredicate())
                    .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds)));
            // With several partitions, the reason may hold for only one of them.
            boolean hopeless = HOPELESS.matcher(reason).matches()
                    && !fields.group("partitions").contains(",");
            return new Pending(job, reason.equals("None") ? "Queued" : reason, start, hopeless);
        }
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
        if (cause == null) {
            return new Running(Optional.of(job), state.equals("COMPLETING"));
        }
        String detail = "Slurm says " + state + (reason.equals("None") ? "" : ", " + reason);
        return new Ended(
                job,
                new JobEnd(cause, detail),
                Optional.of(fields.group("nodes")).filter(NODES.asMatchPredicate()));
    }

    @Override
    public Presence of(AttemptId attempt, Optional<String> job) {
        return rows(attempt)
                .max(Comparator.comparingInt(Row::weight))
                .map(Row::presence)
                .or(() -> job.map(id -> endedArrays.get(names.ofArray(attempt) + "|" + id.replaceFirst("_.*", "")))
                        .<Presence>map(Absent::new))
                .orElse(FORGOTTEN);
    }

    @Override
    public Set<AttemptId> active() {
        return byAttempt.keySet().stream()
                .filter(attempt -> rows(attempt).anyMatch(Row::isActive))
                .collect(Collectors.toSet());
    }

    @Override
    public List<String> strangers() {
        return List.copyOf(strangers);
    }

    /** The attempts' active jobs, twins too, as scancel takes them. Tasks of one array make one request. */
    List<String> idsOf(Set<AttemptId> attempts) {
        List<String> ids = new ArrayList<>();
        Map<String, List<String>> arrays = new TreeMap<>();
        for (Row row :
                attempts.stream().flatMap(this::rows).filter(Row::isActive).toList()) {
            row.index()
                    .ifPresentOrElse(
                            index -> arrays.computeIfAbsent(row.id(), same -> new ArrayList<>())
                                    .add(index),
                            () -> ids.add(row.id()));
        }
        arrays.forEach((id, indexes) -> ids.add(id + "_[" + String.join(",", indexes) + "]"));
        return ids;
    }

    private Stream<Row> rows(AttemptId attempt) {
        return byAttempt.getOrDefault(attempt, List.of()).stream();
    }
}
