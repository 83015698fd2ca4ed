package dev.sluice.reporter.logs.web;

import dev.sluice.api.RunView;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.logs.Log;
import dev.sluice.reporter.logs.Logs;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the API and the page share: how a request names a log, and how its bytes are answered. */
@Singleton
class LogRequests {
    private static final int LONGEST_WAIT_SECONDS = 60;

    private final History history;
    private final Logs logs;

    LogRequests(History history, Logs logs) {
        this.history = history;
        this.logs = logs;
    }

    @Transactional
    AttemptId attempt(RunId run, String attempt) {
        return parameter("attempt", attempt, AttemptId::fromString)
                .filter(named -> named.run().equals(run) && history.wasRequested(named))
                .orElseThrow(() -> Refusal.notFound("Run " + run + " has no attempt " + attempt + "."));
    }

    /** With its length, so that a client can tell an answer that broke off. */
    Response.ResponseBuilder bytes(Log log, long from) {
        return Response.ok(logs.bytes(log, from))
                .type("text/plain; charset=utf-8")
                .header(HttpHeaders.CONTENT_LENGTH, Math.max(0, log.length() - from))
                .header("X-Content-Type-Options", "nosniff")
                .header(RunView.LOG_COMPLETE_HEADER, log.complete());
    }

    static Duration patience(@Nullable String wait) {
        long seconds = number("wait", wait).orElse(0L);
        if (seconds > LONGEST_WAIT_SECONDS) {
            throw Refusal.badRequest("wait: at most " + LONGEST_WAIT_SECONDS + " seconds");
        }
        return Duration.ofSeconds(seconds);
    }

    static Optional<Long> number(String name, @Nullable String text) {
        return parameter(name, text, digits -> wholeNumber(digits, 18));
    }

    private static <T> Optional<T> parameter(String name, @Nullable String text, Function<String, T> parse) {
        try {
            return Optional.ofNullable(text).filter(given -> !given.isEmpty()).map(parse);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(name + ": " + e.getMessage());
        }
    }

    private static long wholeNumber(String text, int digits) {
        if (text.length() > digits || !text.matches("[0-9]+")) {
            throw new IllegalArgumentException("expected a whole number of at most " + digits + " digits");
        }
        return Long.parseLong(text);
    }
}
