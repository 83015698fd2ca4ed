package dev.sluice.messaging;

import static java.util.Objects.requireNonNullElse;

import jakarta.transaction.RollbackException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.common.errors.RetriableException;

/** Tells a failure of the database, the disk or Kafka, which will pass, from one that an event itself causes. */
public final class Outage {
    /** SQLSTATE classes: bad data, a broken constraint, a value too large. */
    private static final List<String> CAUSED_BY_DATA = List.of("22", "23", "54");

    private Outage() {}

    public static boolean explains(Throwable failure) {
        boolean outage = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IllegalArgumentException) {
                return false;
            }
            if (cause instanceof SQLException sql) {
                String state = requireNonNullElse(sql.getSQLState(), "");
                return CAUSED_BY_DATA.stream().noneMatch(state::startsWith);
            }
            outage |= cause instanceof IOException
                    || cause instanceof RetriableException
                    || cause instanceof RollbackException;
        }
        return outage;
    }
}
