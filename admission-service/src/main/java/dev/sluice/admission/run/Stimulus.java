package dev.sluice.admission.run;

import dev.sluice.events.ResultEvent;

/** What can move a run. */
sealed interface Stimulus {
    record Start() implements Stimulus {}

    record Cancel(String reason) implements Stimulus {}

    record Result(ResultEvent event) implements Stimulus {}

    /** Nothing has been heard for a while, so an event may have been lost. */
    record Silence() implements Stimulus {}
}
