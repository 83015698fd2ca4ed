package dev.sluice.messaging;

import java.util.Arrays;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/** Explains why a service refuses a database that a newer release has migrated. Flyway's own advice is to repair it. */
public final class NewerDatabase extends BaseCallback {
    @Override
    public boolean supports(Event event, Context context) {
        return event == Event.AFTER_VALIDATE_ERROR;
    }

    @Override
    public void handle(Event event, Context context) {
        List<String> unknown = Arrays.stream(
                        new Flyway(context.getConfiguration()).info().applied())
                .filter(migration -> !migration.getState().isResolved())
                .map(migration -> migration.getVersion().toString())
                .toList();
        if (!unknown.isEmpty()) {
            throw new FlywayException("This database is from a newer release of Sluice: it has migration "
                    + String.join(", ", unknown)
                    + ". Start that release, or restore the backup from before the upgrade.");
        }
    }
}
