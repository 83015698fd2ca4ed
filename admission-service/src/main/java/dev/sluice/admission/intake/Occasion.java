package dev.sluice.admission.intake;

import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.expression.EventFacts;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Why, for whom and on what commit pipelines are to run.
 *
 * @param control the commit that pipelines are read from
 * @param newest whether nothing newer is known, so that its runs may supersede others
 * @param base the tip of a pull request's base branch, which costs a call
 */
record Occasion(
        PipelineSource source,
        Principal who,
        EventFacts event,
        Trust trust,
        Sha control,
        boolean newest,
        Supplier<Optional<Sha>> base) {
    /** Only a run that GitHub itself asked for, as the file defines it, bears the name that a branch rule requires. */
    String check(String name) {
        return switch (event.name()) {
            case PULL_REQUEST, COMMENT, MERGE_GROUP -> name;
            case PUSH, SCHEDULE, MANUAL -> name + " (" + event.name().word() + ")";
        };
    }

    Occasion late() {
        return new Occasion(source, who, event, trust, control, false, base);
    }

    Occasion onto(Supplier<Optional<Sha>> tip) {
        return new Occasion(source, who, event, trust, control, newest, tip);
    }
}
