package dev.sluice.scheduler.judge;

import dev.sluice.events.Word;
import java.util.EnumSet;
import java.util.Optional;

/**
 * How one step ended.
 *
 * @param fault what fails it whatever its exit status
 */
public record StepEnd(int index, int status, Optional<Fault> fault) {
    public enum Fault implements Word {
        TIMEOUT,
        SILENCE,
        /** By a signal to the job, a cancel or the time limit. */
        STOPPED,
        /** The cluster's setup failed, and no step ran. */
        SETUP,
        /** The container did not start, so the step did not either. */
        CONTAINER,
        OUTPUT_SIZE,
        OUTPUT_FORMAT,
        ENV_SIZE,
        ENV_FORMAT,
        SUMMARY_SIZE
    }

    boolean passed() {
        return status == 0 && fault.isEmpty();
    }

    boolean wasStopped() {
        return fault.equals(Optional.of(Fault.STOPPED));
    }

    /** Whether it was the step itself that failed, as continue-on-error presumes. */
    boolean isForgivable() {
        return fault.filter(EnumSet.of(Fault.STOPPED, Fault.SETUP, Fault.CONTAINER)::contains)
                .isEmpty();
    }
}
