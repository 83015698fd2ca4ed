package dev.sluice.github;

import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import dev.sluice.github.GitHubFailure.TryLater;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An answer that is not a success, and what it means for the caller. */
record ErrorReply(int status, Function<String, Optional<String>> headers, String body) {
    private static final Duration SECONDARY_LIMIT = Duration.ofSeconds(60);
    private static final Duration LONGEST_LIMIT = Duration.ofHours(1);
    private static final int LONGEST_MESSAGE = 300;

    GitHubFailure failure(String call, Instant now) {
        String message = "GitHub answered " + status + " when asked to " + call + ": " + explanation();
        Optional<Instant> limitEnds = status == 403 || status == 429 ? limitEnds(now) : Optional.empty();
        if (limitEnds.isPresent()) {
            // A clock that differs from GitHub's must cause neither a busy loop nor an endless wait.
            Instant atLeast = Collections.max(List.of(limitEnds.get(), now.plusSeconds(1)));
            return new TryLater(message, Collections.min(List.of(atLeast, now.plus(LONGEST_LIMIT))), true);
        }
        if (status >= 500 || status == 408) {
            return new TryLater(message, now, false);
        }
        return status == 404 || status == 410 ? new NotFound(message) : new Refused(message, status);
    }

    private Optional<Instant> limitEnds(Instant now) {
        boolean exhausted =
                headers.apply("x-ratelimit-remaining").filter("0"::equals).isPresent();
        boolean limited = exhausted
                || status == 429
                || headers.apply("retry-after").isPresent()
                || body.contains("secondary rate");
        if (!limited) {
            return Optional.empty();
        }
        return headers.apply("retry-after")
                .flatMap(value -> retryAfter(value, now))
                .or(() -> headers.apply("x-ratelimit-reset")
                        .filter(reset -> exhausted && reset.matches("\\d{1,11}"))
                        .map(reset -> Instant.ofEpochSecond(Long.parseLong(reset))))
                .or(() -> Optional.of(now.plus(SECONDARY_LIMIT)));
    }

    private static Optional<Instant> retryAfter(String value, Instant now) {
        if (value.matches("\\d{1,9}")) {
            return Optional.of(now.plusSeconds(Long.parseLong(value)));
        }
        return date(value);
    }

    static Optional<Instant> date(String value) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private String explanation() {
        String line = body.replaceAll("\\s+", " ").strip();
        return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "..." : line;
    }
}
