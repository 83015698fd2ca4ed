package dev.sluice.provisioner.toolchain;

import dev.sluice.events.ClusterEvent.CacheListed;
import dev.sluice.events.ClusterEvent.CachedTree;
import dev.sluice.messaging.Outbox;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the reporter what one login's cache holds, whenever that has changed. For one thread. */
final class CacheReport {
    private final String login;
    private final Entries entries;
    private final Outbox outbox;
    private final Clock clock;
    private @Nullable List<CachedTree> sent;

    CacheReport(String login, Entries entries, Outbox outbox, Clock clock) {
        this.login = login;
        this.entries = entries;
        this.outbox = outbox;
        this.clock = clock;
    }

    void send() {
        sent = QuarkusTransaction.requiringNew().call(() -> {
            List<CachedTree> trees = entries.on(login).stream()
                    .filter(entry -> entry.state() == Entry.State.READY)
                    .sorted(Comparator.comparing(Entry::bytes).reversed().thenComparing(Entry::id))
                    .limit(CacheListed.MAX_TREES)
                    .map(entry -> new CachedTree(
                            entry.making().repository().name(),
                            entry.name(),
                            entry.making().version(),
                            entry.bytes(),
                            entry.leases().size()))
                    .toList();
            if (!trees.equals(sent)) {
                outbox.send(new CacheListed(login, trees, clock.instant()));
            }
            return trees;
        });
    }
}
