package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent.AttemptPending;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.slurm.SbatchOption;
import jakarta.persistence.Embeddable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An attempt's way through Sluice's own queue, and then through Slurm's. */
@Embeddable
@SuppressWarnings("UnusedVariable") // Queries read most fields.
class Queueing {
    /** Slurm moves its estimate a little in every scheduling round. */
    private static final Duration ESTIMATE_PRECISION = Duration.ofMinutes(1);

    private @Nullable String repository;
    /** Equal for attempts that can share a job array; absent for one that goes alone. */
    private @Nullable String shape;
    /** Equal for attempts that fall under the same submit limits. */
    private @Nullable String lane;

    private @Nullable Instant readyAt;
    private int tries;
    private boolean avoiding;
    private @Nullable String pendingReason;
    private @Nullable Instant expectedStart;
    /** Why the job can never start. */
    private @Nullable String hopeless;

    /** That of the present try, if its outcome was unclear. */
    private @Nullable String unclearCommand;

    void classify(AttemptId id, AttemptSpec spec) {
        repository = spec.repository().name();
        avoiding = !spec.avoidNodes().isEmpty();
        lane = Stream.of(SbatchOption.ACCOUNT, SbatchOption.QOS, SbatchOption.PARTITION)
                .map(option -> spec.slurm().get(option).orElse(""))
                .collect(Collectors.joining("/"));
        String resources = List.of(
                        spec.cluster(),
                        spec.trust(),
                        spec.slurm().arguments(),
                        spec.work().timeLimit())
                .toString();
        shape = avoiding
                ? null
                : id.run() + "/" + id.number() + "/"
                        + UUID.nameUUIDFromBytes(resources.getBytes(StandardCharsets.UTF_8));
    }

    void enter(Instant now) {
        readyAt = now;
    }

    /** The last try is known to have made no job. */
    void nextTry() {
        tries++;
        unclearCommand = null;
    }

    void unclear(Launch.Unclear launch) {
        unclearCommand = command(launch.command());
    }

    @Nullable
    String command(Optional<String> heard) {
        return heard.orElse(unclearCommand);
    }

    void simplify() {
        shape = null;
        avoiding = false;
    }

    List<Event> pending(AttemptId id, String reason, @Nullable Instant start, Instant now) {
        if (!differ(pendingReason, expectedStart, reason, start)) {
            return List.of();
        }
        pendingReason = reason;
        expectedStart = start;
        return List.of(new AttemptPending(id, reason, start, now));
    }

    static boolean differ(@Nullable String told, @Nullable Instant toldStart, String reason, @Nullable Instant start) {
        if (!reason.equals(told) || (toldStart == null) != (start == null)) {
            return true;
        }
        return toldStart != null
                && start != null
                && Duration.between(toldStart, start).abs().compareTo(ESTIMATE_PRECISION) >= 0;
    }

    /** What Sluice's own queue said no longer holds. */
    void leave() {
        pendingReason = null;
    }

    void giveUp(String why) {
        hopeless = why;
    }

    Optional<String> hopeless() {
        return Optional.ofNullable(hopeless);
    }

    int tries() {
        return tries;
    }

    boolean isAvoiding() {
        return avoiding;
    }
}
