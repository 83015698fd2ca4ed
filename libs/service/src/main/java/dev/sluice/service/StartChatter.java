package dev.sluice.service;

import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/** Drops two warnings of a healthy start. Their loggers also tell of outages, so they keep their level. */
@LoggingFilter(name = "start-chatter")
public final class StartChatter implements Filter {
    /** Sluice lets a handler take any time, on purpose. */
    private static final String NO_TIME_LIMIT = "SRMSG18235";

    /** The topics are being made. A failure to make them is logged by itself. */
    private static final String NO_TOPIC_YET = "=UNKNOWN_TOPIC_OR_PARTITION";

    @Override
    public boolean isLoggable(LogRecord line) {
        String message = String.valueOf(line.getMessage());
        return !message.startsWith(NO_TIME_LIMIT)
                && !("org.apache.kafka.clients.NetworkClient".equals(line.getLoggerName())
                        && message.contains(NO_TOPIC_YET));
    }
}
