package dev.sluice.scheduler.judge;

import java.time.Duration;
import java.util.Optional;

/**
 * All that is known about how an attempt went.
 *
 * @param withdrawn whether the scheduler took the claim, so that no step can ever start
 * @param goneFor how long ago the end was learnt
 */
public record Evidence(
        Optional<ResultRecord> record,
        boolean cancelRequested,
        boolean withdrawn,
        Optional<JobEnd> end,
        Duration goneFor) {}
