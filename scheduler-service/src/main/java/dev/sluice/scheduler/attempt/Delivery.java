package dev.sluice.scheduler.attempt;

import dev.sluice.events.LogChunk;
import dev.sluice.events.Work;
import dev.sluice.scheduler.job.Sighting;
import dev.sluice.scheduler.judge.ReportVerdicts;
import dev.sluice.scheduler.judge.ResultRecord;
import jakarta.persistence.Embeddable;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How much of what a job left has been sent on: its log to Kafka, and its tests and artifacts to the reporter. */
@Embeddable
class Delivery {
    /** So that a reporter that stays down cannot hold a workspace, or a retry, for ever. */
    private static final Duration PATIENCE = Duration.ofHours(1);

    private static final long LONGEST_PAUSE_SECONDS = 30;

    private long logOffset;
    private boolean logClosed;

    private boolean uploadDue;
    private long reportBytes;
    private @Nullable Instant uploadFailedAt;

    void logged(LogChunk chunk) {
        logOffset = chunk.offset() + chunk.bytes().length;
        logClosed |= chunk.last();
    }

    /** For a job that ran. */
    void owe(Work work, Sighting last) {
        // Reports that the verdict waited for in vain will not come now.
        reportBytes = last.record()
                .filter(record -> last.tally().isPresent() || !ReportVerdicts.needsTally(work, record))
                .map(ResultRecord::reportBytes)
                .orElse(0L);
        uploadDue = reportBytes > 0 || !work.harvest().artifacts().isEmpty();
    }

    void done() {
        logClosed = true;
        uploadDue = false;
    }

    void uploaded() {
        uploadDue = false;
    }

    void uploadFailed(Instant now) {
        uploadFailedAt = Objects.requireNonNullElse(uploadFailedAt, now);
        uploadDue &= now.isBefore(uploadFailedAt.plus(PATIENCE));
    }

    /** As long as it has been failing, within bounds. Empty once it is sent or given up. */
    Optional<Duration> uploadPause(Instant now) {
        long failing = Duration.between(Objects.requireNonNullElse(uploadFailedAt, now), now)
                .toSeconds();
        return uploadDue
                ? Optional.of(Duration.ofSeconds(Math.max(1, Math.min(failing, LONGEST_PAUSE_SECONDS))))
                : Optional.empty();
    }

    boolean isUploadDue() {
        return uploadDue;
    }

    boolean isLogClosed() {
        return logClosed;
    }

    long logOffset() {
        return logOffset;
    }

    long reportBytes() {
        return reportBytes;
    }
}
