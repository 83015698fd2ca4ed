package dev.sluice.scheduler.drive;

import dev.sluice.events.ClusterEvent.ClusterContacted;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Reconcilers;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells how the logins that this instance drives are doing. It only reads what their drivers have found. */
@Startup
@Singleton
final class ClusterNews {
    private static final Duration CHECK = Duration.ofSeconds(2);
    private static final Duration REPEAT = Duration.ofMinutes(5);

    private final Map<String, ClusterContacted> told = new HashMap<>();

    ClusterNews(ClusterDrivers drivers, Outbox outbox, Reconcilers reconcilers, Clock clock) {
        reconcilers.every("tell-clusters", CHECK, () -> tell(drivers.contacts(clock.instant()), outbox));
    }

    private void tell(List<ClusterContacted> present, Outbox outbox) {
        told.keySet().retainAll(present.stream().map(ClusterContacted::login).toList());
        for (ClusterContacted contact : present) {
            if (isNews(told.get(contact.login()), contact)) {
                QuarkusTransaction.requiringNew().run(() -> outbox.send(contact));
                told.put(contact.login(), contact);
            }
        }
    }

    static boolean isNews(@Nullable ClusterContacted last, ClusterContacted present) {
        return last == null
                || !Objects.equals(last.problem(), present.problem())
                || !present.at().isBefore(last.at().plus(REPEAT));
    }
}
