package dev.sluice.admission.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.events.RunId;
import dev.sluice.messaging.Locks;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import dev.sluice.pipeline.plan.Group;
import dev.sluice.settings.Settings;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Applies {@link Advance} to stored runs, each under its row's lock. Callers bring the transaction. */
@Startup
@Singleton
class RunStore {

    private static final Duration SWEEP = Duration.ofSeconds(5);
    private static final int CACHED_KILOBYTES = 24_000;

    private final Settings settings;
    private final Outbox outbox;
    private final RunJournal journal;
    private final Locks locks;
    private final Clock clock;
    private final Reconciler<String> groups;
    private final Cache<RunId, RunPlan> plans = Caffeine.newBuilder()
            .maximumWeight(CACHED_KILOBYTES)
            .<RunId, RunPlan>weigher((id, plan) -> 10
                    + plan.plan().cells().size()
                    + plan.order().files().values().stream()
                            .mapToInt(file -> file.length / 256)
                            .sum())
            .expireAfterAccess(Reminders.FIRST.multipliedBy(2))
            .build();

    RunStore(Settings settings, Outbox outbox, RunJournal journal, Locks locks, Clock clock, Reconcilers reconcilers) {
        this.journal = journal;
        this.settings = settings;
        this.outbox = outbox;
        this.locks = locks;
        this.clock = clock;
        reconcilers.create(
                "alarms",
                1,
                SWEEP,
                () -> RunRow.ids("dueAt <= ?1", clock.instant()),
                id -> QuarkusTransaction.requiringNew().run(() -> apply(id, new Stimulus.Alarm())));
        groups = reconcilers.create(
                "groups",
                1,
                Duration.ofSeconds(30),
                RunStore::groupsWithWaiters,
                key -> QuarkusTransaction.requiringNew().run(() -> passOn(key)));
    }

    RunRow add(RunPlan plan, Progress progress) {
        plans.put(plan.order().id(), plan);
        return add(plan.order(), plan.plan().group(), progress);
    }

    RunRow add(RunOrder order, Optional<Group> group, Progress progress) {
        RunMemo.Admitted memo = new RunMemo.Admitted(order, group.orElse(null), progress);
        outbox.remember(memo);
        RunRow row = persist(memo);
        journal.admitted(order);
        if (progress.state().isFinal()) {
            journal.reached(order.id(), progress.state());
        }
        return row;
    }

    private static RunRow persist(RunMemo.Admitted run) {
        RunRow row = new RunRow(run.order(), Optional.ofNullable(run.group()), run.progress());
        row.persist();
        new OrderRow(run.order()).persist();
        return row;
    }

    void recall(@Observes RunMemo.Admitted memo) {
        persist(memo);
    }

    /** Announces the change again, since the service may have stopped between the memo and the events. */
    void recall(@Observes RunMemo.Moved memo) {
        locked(memo.run()).ifPresent(row -> {
            Progress before = row.progress();
            Progress after = memo.applyTo(before);
            row.update(after, memo.at());
            Announcement.between(plan(memo.run()).with(after.builds()), before, after, memo.at())
                    .forEach(outbox::send);
        });
    }

    Optional<RunRow> locked(RunId run) {
        return RunRow.findByIdOptional(run.value(), LockModeType.PESSIMISTIC_WRITE);
    }

    void apply(RunId run, Stimulus stimulus) {
        locked(run).ifPresent(row -> apply(row, stimulus));
    }

    void apply(RunRow row, Stimulus stimulus) {
        if (row.stage == RunRow.Stage.SETTLED) {
            return;
        }
        Instant now = clock.instant();
        RunPlan plan = plan(new RunId(row.id));
        Progress before = row.progress();
        Advance.Outcome outcome = Advance.advance(plan, placement(plan), before, stimulus, now);
        if (!outcome.progress().equals(before) || stimulus instanceof Stimulus.Alarm) {
            row.update(outcome.progress(), now);
        }
        if (!outcome.progress().equals(before)) {
            outbox.remember(RunMemo.Moved.between(plan.order().id(), before, outcome.progress(), now));
        }
        if (outcome.progress().state() != before.state()) {
            journal.reached(plan.order().id(), outcome.progress().state());
        }
        outcome.events().forEach(outbox::send);
        if (row.stage == RunRow.Stage.SETTLED && row.groupKey != null) {
            groups.wakeAfterCommit(row.groupKey);
        }
    }

    RunPlan plan(RunId run) {
        return plans.get(run, id -> RunPlan.again(OrderRow.of(id).orElseThrow()));
    }

    Placement placement(RunPlan plan) {
        return Placement.of(settings, plan.order().repository());
    }

    /** Whoever lets a run of a group begin holds this, so that two instances cannot both find the group free. */
    void lockGroup(String key) {
        locks.hold("group " + key);
    }

    private static List<String> groupsWithWaiters() {
        return RunRow.find("select distinct groupKey from RunRow where stage = AWAITS_GROUP")
                .project(String.class)
                .list();
    }

    private void passOn(String key) {
        lockGroup(key);
        if (RunRow.ids("groupKey = ?1 and stage = BEGUN", key).isEmpty()) {
            RunRow.ids("groupKey = ?1 and stage = AWAITS_GROUP", key).stream()
                    .findFirst()
                    .ifPresent(next -> apply(next, new Stimulus.Begin()));
        }
    }
}
