package dev.sluice.messaging;

import dev.sluice.events.AttemptEvent;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.WorkspaceEvent;
import java.util.Optional;
import org.jboss.logging.Logger;

/** The log's line for each main turn of an attempt, from the service that decided it. No line quotes a job's own text. */
final class Turns {
    private static final Logger LOG = Logger.getLogger(Turns.class);

    private Turns() {}

    static void log(Event event) {
        describe(event).ifPresent(line -> LogScope.of(event).around(() -> LOG.info(line)));
    }

    private static Optional<String> describe(Event event) {
        if (event instanceof AttemptEvent.AttemptRequested requested) {
            return Optional.of("Attempt requested on " + requested.spec().cluster());
        } else if (event instanceof AttemptEvent.CancelRequested) {
            return Optional.of("Attempt is to be cancelled");
        } else if (event instanceof WorkspaceEvent.WorkspaceReady ready) {
            return Optional.of("Workspace ready in " + ready.path());
        } else if (event instanceof WorkspaceEvent.WorkspaceCached) {
            return Optional.of("Toolchain is cached, and needs no job");
        } else if (event instanceof WorkspaceEvent.WorkspaceFailed failed) {
            return Optional.of("Workspace failed: " + failed.verdict().word());
        } else if (event instanceof ResultEvent.AttemptQueued queued) {
            return Optional.of(
                    "Attempt queued on " + queued.cluster() + (queued.job() == null ? "" : " as job " + queued.job()));
        } else if (event instanceof ResultEvent.AttemptStarted started) {
            return Optional.of("Attempt started on " + started.nodes());
        } else if (event instanceof ResultEvent.AttemptFinished finished) {
            return Optional.of("Attempt ended: " + finished.verdict().word());
        } else if (event instanceof ResultEvent.AttemptCollected) {
            return Optional.of("Attempt collected");
        }
        return Optional.empty();
    }
}
