package dev.sluice.admission.run;

import dev.sluice.events.ResultEvent;

/** What can move a run. */
sealed interface Stimulus {
    /** Nothing holds it but its group. */
    record Approved() implements Stimulus {}

    /** It has to wait, for approval or for its group. */
    record Wait() implements Stimulus {}

    record Begin() implements Stimulus {}

    /** @param insistent whether, for a run that is already cancelled, it stops the {@code always} jobs too */
    record Cancel(String reason, boolean insistent) implements Stimulus {}

    record Result(ResultEvent event) implements Stimulus {}

    /** A deadline has come, or nothing has been heard for so long that an event may have been lost. */
    record Alarm() implements Stimulus {}
}
