package dev.sluice.reporter.publish;

import dev.sluice.github.GitHubFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** When to try a report again. */
final class Patience {
    private static final Duration LONGEST_IN_OUTAGE = Duration.ofSeconds(30);
    private static final Duration LONGEST_WHEN_REFUSED = Duration.ofMinutes(5);
    /** About a day, for an operator to grant a permission or mend a key. */
    private static final int MAX_REFUSALS = 300;

    private Patience() {}

    /** A second at least, so that a write whose reply was lost has shown up by then. Empty means give up. */
    static Optional<Instant> nextTry(GitHubFailure failure, int earlierFailures, Instant now) {
        Duration doubling = Duration.ofSeconds(1L << Math.min(earlierFailures, 10));
        if (failure instanceof GitHubFailure.TryLater later) {
            Instant backedOff = now.plus(Collections.min(List.of(doubling, LONGEST_IN_OUTAGE)));
            return Optional.of(Collections.max(List.of(backedOff, later.notBefore())));
        }
        return earlierFailures < MAX_REFUSALS
                ? Optional.of(now.plus(Collections.min(List.of(doubling, LONGEST_WHEN_REFUSED))))
                : Optional.empty();
    }
}
