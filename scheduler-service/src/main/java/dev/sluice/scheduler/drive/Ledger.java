package dev.sluice.scheduler.drive;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.Phase;
import dev.sluice.scheduler.job.VerbFailure;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Records what a login's back end has said, and wakes whoever acts on it. */
final class Ledger {
    private static final Logger LOG = Logger.getLogger(Ledger.class);

    private final String login;
    private final Attempts attempts;
    private final Siblings siblings;
    private final Consumer<AttemptId> changed;
    /** Held around a launch or a withdrawal: one that overtook the other could start a job that counts as gone. */
    private final Set<AttemptId> held = ConcurrentHashMap.newKeySet();

    private volatile @Nullable String failedCommand;

    Ledger(String login, Attempts attempts, Siblings siblings, Consumer<AttemptId> changed) {
        this.login = login;
        this.attempts = attempts;
        this.siblings = siblings;
        this.changed = changed;
    }

    String login() {
        return login;
    }

    Attempts attempts() {
        return attempts;
    }

    List<Attempt> change(Collection<AttemptId> ids, Function<Attempt, List<Event>> change) {
        List<Attempt> all = attempts.changeAll(ids, change);
        all.stream()
                .filter(attempt -> attempt.phase() != Phase.READY)
                .map(Attempt::id)
                .forEach(changed);
        if (all.stream().anyMatch(attempt -> attempt.isGone() || attempt.isCancelRequested())) {
            siblings.slotFreed();
        }
        return all;
    }

    /** Gives the action those of the attempts that no other thread is acting on. */
    <T> T holding(Stream<AttemptId> ids, Function<Set<AttemptId>, T> action) {
        Set<AttemptId> mine = new HashSet<>();
        ids.forEach(id -> {
            if (held.add(id)) {
                mine.add(id);
            }
        });
        try {
            return action.apply(mine);
        } finally {
            held.removeAll(mine);
        }
    }

    /** A command that fails says nothing about the jobs, and is repeated in its turn. */
    void tolerating(Runnable action) {
        try {
            action.run();
            failedCommand = null;
        } catch (VerbFailure e) {
            failedCommand = e.getMessage();
            LOG.warnf("%s: %s", login, e.getMessage());
        }
    }

    @Nullable
    String failedCommand() {
        return failedCommand;
    }
}
