package dev.sluice.scheduler.drive;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.ClusterFailure;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.harvest.Uploader;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.service.ReporterClient;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jboss.logging.Logger;

/** Uploads what one login's jobs have left, once they are gone.  */
final class Uploads {
    static final int AT_ONCE = 3;

    private static final Logger LOG = Logger.getLogger(Uploads.class);

    private final Attempts attempts;
    private final Clock clock;

    /** The one that was used last comes first, so that no more helpers start than uploads overlap. */
    private final Deque<Uploader> idle = new ConcurrentLinkedDeque<>();

    Uploads(Cluster cluster, JobFolders folders, ReporterClient reporter, Attempts attempts, Clock clock) {
        this.attempts = attempts;
        this.clock = clock;
        for (int count = 0; count < AT_ONCE; count++) {
            idle.add(new Uploader(cluster, folders, reporter));
        }
    }

    /** Returns when to try again, if it has to be. */
    Optional<Duration> round(Attempt attempt) {
        Uploader uploader = idle.pop();
        try {
            uploader.send(attempt.job(), attempt.reportBytes());
        } catch (IOException | RuntimeException e) {
            // The files are safe on a cluster that is down, and the attempt waits for it in any case.
            if (e instanceof ClusterFailure outage && outage.kind() != ClusterFailure.Kind.NO_REPLY) {
                throw outage;
            }
            return failed(attempt.id(), e);
        } finally {
            idle.push(uploader);
        }
        attempts.change(attempt.id(), Attempt::uploaded);
        return Optional.empty();
    }

    private Optional<Duration> failed(AttemptId id, Exception cause) {
        Instant now = clock.instant();
        Optional<Duration> pause =
                attempts.change(id, locked -> locked.uploadFailed(now)).uploadPause(now);
        pause.ifPresentOrElse(
                time -> LOG.warnf("Cannot upload what %s left: %s; again in %d s", id, cause, time.toSeconds()),
                () -> LOG.errorf(cause, "Giving up the tests and artifacts of %s, after an hour of trying", id));
        return pause;
    }
}
