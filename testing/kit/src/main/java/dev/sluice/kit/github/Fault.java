package dev.sluice.kit.github;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

public sealed interface Fault {
    /** 502, with nothing done. */
    record ServerError() implements Fault {}

    /** 403 with the primary limit's headers, with nothing done. */
    record RateLimit(Duration resetsIn) implements Fault {}

    /** 429 with Retry-After, with nothing done. */
    record SecondaryRateLimit(Duration retryAfter) implements Fault {}

    /** The request takes effect, and then the connection closes with no answer. */
    record LostReply() implements Fault {}

    /** 422, with nothing done. */
    record Invalid() implements Fault {}

    /** The request counts down {@code arrived}, waits for {@code released} for up to two minutes, and is then served. */
    record Hang(CountDownLatch arrived, CountDownLatch released) implements Fault {}
}
