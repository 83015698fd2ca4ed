package dev.sluice.reporter.pages.run;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunInfo;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A run at one moment: what each of its pages begins with. */
public record Overview(Run run, List<ShownCell> cells, Instant now) {
    /** Tests and artifacts come after the verdict. */
    private static final Duration AFTERMATH = Duration.ofMinutes(5);

    static Overview of(Run run, Instant now) {
        Instant end = Objects.requireNonNullElse(run.finishedAt(), now);
        return new Overview(
                run,
                IntStream.range(0, run.cells().size())
                        .mapToObj(number -> ShownCell.of(
                                run.info().id(), number, run.cells().get(number), end))
                        .toList(),
                now);
    }

    public RunInfo info() {
        return run.info();
    }

    public Label label() {
        return run.approvalRole() == null ? Label.of(run.state()) : new Label("waiting", "awaiting approval");
    }

    public Duration time() {
        return Formats.between(info().createdAt(), end());
    }

    public boolean isLive() {
        return now.isBefore(end().plus(AFTERMATH));
    }

    /** Its end, or now. */
    Instant end() {
        return Objects.requireNonNullElse(run.finishedAt(), now);
    }

    /** In the file's order, and then the builds of toolchains, which are added as a run finds that it needs them. */
    List<ShownJob> jobs() {
        Map<String, List<ShownCell>> byJob = new LinkedHashMap<>();
        Map<String, List<String>> needs = new HashMap<>();
        for (RunInfo.Job job : info().jobs()) {
            byJob.put(job.key(), new ArrayList<>());
            needs.put(job.key(), job.needs());
        }
        cells.forEach(cell -> byJob.computeIfAbsent(cell.view().job(), key -> new ArrayList<>())
                .add(cell));
        List<ShownJob> jobs = new ArrayList<>();
        byJob.forEach((key, own) -> jobs.add(new ShownJob(jobs.size(), key, needs.getOrDefault(key, List.of()), own)));
        return jobs;
    }

    Map<AttemptId, ShownCell> cellsByAttempt() {
        Map<AttemptId, ShownCell> found = new HashMap<>();
        cells.forEach(cell -> cell.view().attempts().forEach(attempt -> found.put(attempt.id(), cell)));
        return found;
    }
}
