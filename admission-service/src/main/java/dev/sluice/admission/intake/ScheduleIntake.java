package dev.sluice.admission.intake;

import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.source.Sources;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Repository;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.trigger.OnSchedule;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Starts pipelines on the newest commit of the default branch, when their schedule says so. */
@Singleton
public class ScheduleIntake {
    private static final Principal CLOCK = new Principal.Person("schedule");

    private final Sources sources;
    private final Starter starter;

    ScheduleIntake(Sources sources, Starter starter) {
        this.sources = sources;
        this.starter = starter;
    }

    /** Call it inside a transaction. Does nothing if the file no longer has this schedule. */
    public void fire(Repository repository, String pipeline, OnSchedule schedule) {
        Occasion occasion = occasion(repository);
        for (Pipelines.Found found : starter.pipelines(occasion)) {
            boolean stands = found.valid()
                    .map(valid -> valid.on().schedule().contains(schedule))
                    .orElse(true);
            if (found.key().equals(pipeline) && stands) {
                starter.startOrReport(occasion, found, schedule.inputs());
            }
        }
    }

    private Occasion occasion(Repository repository) {
        GitHubSource source = sources.of(repository, Optional.empty());
        EventFacts event = new EventFacts(
                Trigger.SCHEDULE,
                null,
                source.defaultBranch(),
                source.defaultTip().orElseThrow(),
                CLOCK.name(),
                false,
                List.of());
        return starter.occasion(source, CLOCK, event, Trust.DEFAULT_BRANCH);
    }
}
