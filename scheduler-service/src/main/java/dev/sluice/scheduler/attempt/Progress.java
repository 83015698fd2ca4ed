package dev.sluice.scheduler.attempt;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.ResultEvent.StepStarted;
import dev.sluice.events.Step;
import dev.sluice.events.When;
import dev.sluice.scheduler.job.Sighting;
import jakarta.persistence.Embeddable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far a job is known to have come. */
@Embeddable
class Progress {
    private boolean started;
    /** One more than the index of the last step that started. */
    private int stepsStarted;

    private @Nullable String nodes;

    boolean isBehind(Sighting sighting) {
        return sighting.start().isPresent()
                && (!started || sighting.steps().stream().anyMatch(index -> index >= stepsStarted));
    }

    List<Event> advance(AttemptId id, Sighting.Start start, List<Integer> stepsSeen, List<Step> steps, Instant now) {
        List<Event> events = new ArrayList<>();
        if (!started) {
            started = true;
            nodes = start.nodes();
            events.add(new AttemptStarted(id, start.nodes(), now));
        }
        for (int index : stepsSeen) {
            if (index >= stepsStarted && index < steps.size()) {
                events.add(new StepStarted(id, index, steps.get(index).name(), now));
                stepsStarted = index + 1;
            }
        }
        return events;
    }

    /** For a job that died before it could say where it was. */
    void ranOn(String allocated) {
        nodes = Objects.requireNonNullElse(nodes, allocated);
    }

    boolean hasAlwaysStepLeft(List<Step> steps) {
        return steps.stream().skip(Math.max(0, stepsStarted - 1)).anyMatch(step -> step.when() == When.ALWAYS);
    }

    boolean hadNodesButNoStart() {
        return nodes != null && !started;
    }

    boolean hasStarted() {
        return started;
    }

    Optional<String> nodes() {
        return Optional.ofNullable(nodes);
    }
}
