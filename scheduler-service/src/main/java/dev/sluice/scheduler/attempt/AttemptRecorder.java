package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.messaging.EventHandler;
import dev.sluice.messaging.Installation;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Recalled;
import dev.sluice.scheduler.backend.JobNames;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Records what admission and the provisioner say, in any order and however often. */
@Singleton
final class AttemptRecorder implements EventHandler {
    private final Attempts attempts;
    private final Outbox outbox;
    private final Dispatching dispatching;
    private final Set<String> logins;
    private final JobNames names;
    private final Clock clock;

    AttemptRecorder(
            Attempts attempts,
            Outbox outbox,
            Dispatching dispatching,
            Settings settings,
            Installation installation,
            Clock clock) {
        this.attempts = attempts;
        this.outbox = outbox;
        this.dispatching = dispatching;
        this.logins = settings.clusters().values().stream()
                .flatMap(cluster -> cluster.logins().stream())
                .map(ClusterSettings::name)
                .collect(Collectors.toSet());
        this.names = new JobNames(installation.id());
        this.clock = clock;
    }

    @Override
    public void handle(Event event) {
        if (event instanceof AttemptRequested requested) {
            record(requested.attempt(), attempt -> attempt.request(requested.spec()));
        } else if (event instanceof CancelRequested cancel) {
            record(cancel.attempt(), attempt -> attempt.requestCancel(cancel.cluster()));
        } else if (event instanceof WorkspaceReady ready) {
            record(ready.attempt(), attempt -> attempt.provide(ready));
        } else if (event instanceof WorkspaceFailed failed) {
            record(failed.attempt(), attempt -> attempt.deny(failed));
        } else if (event instanceof WorkspaceCached cached) {
            record(cached.attempt(), Attempt::spare);
        } else if (event instanceof WorkspacePreparing preparing) {
            record(
                    preparing.attempt(),
                    attempt -> attempt.preparing(preparing.reason(), clock.instant())
                            .forEach(outbox::send));
        }
    }

    void recall(@Observes Recalled recalled) {
        if (recalled.event() instanceof ResultEvent said
                && (said instanceof AttemptQueued
                        || said instanceof AttemptFinished
                        || said instanceof AttemptCollected)) {
            Attempt attempt = lockOrMake(said.attempt());
            attempt.recall(said, clock.instant());
            attempts.persist(attempt);
        }
    }

    private Attempt lockOrMake(AttemptId id) {
        return attempts.findByIdOptional(id.toString(), LockModeType.PESSIMISTIC_WRITE)
                .orElseGet(() -> new Attempt(id, names.of(id), clock.instant()));
    }

    private void record(AttemptId id, Consumer<Attempt> news) {
        Attempt attempt = lockOrMake(id);
        news.accept(attempt);
        attempt.review(logins, clock.instant()).forEach(outbox::send);
        attempts.persist(attempt);
        if (attempt.phase() != Phase.WAITING && attempt.phase() != Phase.CLOSED) {
            attempt.login().ifPresent(dispatching::wakeAfterCommit);
        }
    }
}
