package dev.sluice.admission.schedule;

import dev.sluice.admission.intake.ScheduleIntake;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.service.Refusal;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Fires each schedule when it is due. Every instance sets an alarm; the first to lock the row makes the run and moves
 * the due time in one transaction, so a failure loses nothing and the others find nothing to do.
 */
@Startup
@Singleton
public class Firings {
    private static final Logger LOG = Logger.getLogger(Firings.class);
    private static final Duration SWEEP = Duration.ofSeconds(30);
    /** Alarms are set only this far ahead, and the sweep sets the later ones in good time. */
    private static final Duration HORIZON = SWEEP.multipliedBy(2);

    private final ScheduleIntake intake;
    private final Outbox outbox;
    private final Clock clock;
    private final Reconciler<Long> reconciler;

    record Fired(long schedule, Instant next) implements Memo {}

    Firings(ScheduleIntake intake, Outbox outbox, Clock clock, Reconcilers reconcilers) {
        this.outbox = outbox;
        this.intake = intake;
        this.clock = clock;
        this.reconciler = reconcilers.create("schedules", 2, SWEEP, this::dueSoon, this::attend);
    }

    /** Fires the schedule if it is due, and sets its alarm. */
    public void attend(long id) {
        QuarkusTransaction.requiringNew()
                .call(() -> ScheduleRow.<ScheduleRow>findByIdOptional(id, LockModeType.PESSIMISTIC_WRITE)
                        .map(this::fireIfDue))
                .filter(this::isSoon)
                .ifPresent(due -> reconciler.wakeIn(
                        id, Duration.between(clock.instant(), due).plusMillis(1)));
    }

    void watch(ScheduleRow row) {
        if (isSoon(row.dueAt)) {
            reconciler.wakeAfterCommit(row.id);
        }
    }

    /** The next time is counted from now, so all that were missed come to one run. */
    private Instant fireIfDue(ScheduleRow row) {
        if (!row.dueAt.isAfter(clock.instant())) {
            try {
                intake.fire(row.owner(), row.pipeline, row.schedule());
            } catch (Refusal refusal) {
                LOG.warnf("The schedule of %s in %s does not fire: %s", row.pipeline, row.name, refusal.reason());
            }
            row.dueAt = row.schedule().next(clock.instant());
            outbox.remember(new Fired(row.id, row.dueAt));
        }
        return row.dueAt;
    }

    void recall(@Observes Fired memo) {
        ScheduleRow.update("dueAt = ?1 where id = ?2", memo.next(), memo.schedule());
    }

    private boolean isSoon(Instant due) {
        return due.isBefore(clock.instant().plus(HORIZON));
    }

    private List<Long> dueSoon() {
        return ScheduleRow.find(
                        "select id from ScheduleRow where dueAt < ?1 order by dueAt",
                        clock.instant().plus(HORIZON))
                .project(Long.class)
                .list();
    }
}
