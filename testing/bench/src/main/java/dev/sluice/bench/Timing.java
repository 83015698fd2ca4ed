package dev.sluice.bench;

import java.time.Duration;
import java.time.Instant;

/**
 * The moments of one run, all by this machine's clock.
 *
 * @param finalCheck when the pipeline's completed check arrived at GitHub
 */
record Timing(Instant webhookSent, Instant sbatchCalled, Instant firstLine, Instant lastLine, Instant finalCheck) {
    Duration toSbatch() {
        return Duration.between(webhookSent, sbatchCalled);
    }

    Duration toFirstLine() {
        return Duration.between(sbatchCalled, firstLine);
    }

    Duration toFinalCheck() {
        return Duration.between(lastLine, finalCheck);
    }

    Duration ownTime() {
        return toSbatch().plus(toFinalCheck());
    }
}
