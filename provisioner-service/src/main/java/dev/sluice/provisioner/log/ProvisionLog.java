package dev.sluice.provisioner.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconciler;
import dev.sluice.messaging.Reconcilers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.hibernate.Session;
import org.jboss.logging.Logger;

/**
 * Tells whoever follows a run what is being done for an attempt. Callers only add to a list in memory, which another
 * thread sends a moment later, once the attempt is on its way. A crash loses that moment's lines and nothing else.
 */
@Startup
@Singleton
public final class ProvisionLog {
    private static final Logger LOG = Logger.getLogger(ProvisionLog.class);
    private static final String SENDER = "provision-log";
    private static final int MAX_LINE = 4_000;
    private static final Duration GATHERING = Duration.ofMillis(500);
    private static final Duration MEMORY = Duration.ofDays(30);

    private final Session database;
    private final Outbox outbox;
    private final Clock clock;
    private final Reconciler<String> sender;
    private final SortedMap<AttemptId, Unsent> unsent = new TreeMap<>(Comparator.comparing(AttemptId::toString));

    private static final class Unsent {
        final List<byte[]> lines = new ArrayList<>();
        int bytes;
        boolean last;
    }

    ProvisionLog(Session database, Outbox outbox, Clock clock, Reconcilers reconcilers) {
        this.database = database;
        this.outbox = outbox;
        this.clock = clock;
        sender = reconcilers.create(SENDER, 1, Duration.ofDays(1), List::of, key -> send());
        reconcilers.every("provision-log-pruning", Duration.ofHours(1), this::prune);
    }

    public synchronized void line(AttemptId attempt, String text) {
        Unsent log = unsentOf(attempt);
        if (!log.last && log.bytes <= SentLog.MAX_BYTES) {
            String shown = text.length() > MAX_LINE ? text.substring(0, MAX_LINE) + "..." : text;
            byte[] line = (shown.stripTrailing() + "\n").getBytes(UTF_8);
            log.lines.add(line);
            log.bytes += line.length;
        }
    }

    /** Later lines are dropped. */
    public synchronized void close(AttemptId attempt) {
        unsentOf(attempt).last = true;
    }

    /** A stack that was started for one run stops as soon as that has failed. */
    void stop(@Observes ShutdownEvent event) {
        send();
    }

    private Unsent unsentOf(AttemptId attempt) {
        if (unsent.isEmpty()) {
            sender.wakeIn(SENDER, GATHERING);
        }
        return unsent.computeIfAbsent(attempt, absent -> new Unsent());
    }

    private synchronized SortedMap<AttemptId, Unsent> take() {
        SortedMap<AttemptId, Unsent> taken = new TreeMap<>(unsent);
        unsent.clear();
        return taken;
    }

    private void send() {
        SortedMap<AttemptId, Unsent> taken = take();
        try {
            QuarkusTransaction.requiringNew().run(() -> taken.forEach(this::append));
        } catch (RuntimeException e) {
            LOG.warnf("Lines are lost from %d provisioning logs: %s", taken.size(), e);
        }
    }

    private void append(AttemptId attempt, Unsent text) {
        SentLog log = database.find(SentLog.class, attempt.toString(), LockModeType.PESSIMISTIC_WRITE);
        if (log == null) {
            log = new SentLog(attempt, clock.instant());
        }
        log.append(text.lines, text.last).ifPresent(outbox::send);
        database.persist(log);
    }

    private void prune() {
        QuarkusTransaction.requiringNew()
                .run(() -> database.createMutationQuery("delete from SentLog where createdAt < ?1")
                        .setParameter(1, clock.instant().minus(MEMORY))
                        .executeUpdate());
    }
}
