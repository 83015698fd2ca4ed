package dev.sluice.cli.plan;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.trigger.Triggers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A made-up event for one of a pipeline's triggers, with that trigger's inputs. */
public record SampleEvent(EventFacts facts, Map<String, String> inputs) {
    static final String BRANCH = "main";

    /** One for each trigger and each schedule; the manual one first. */
    public static List<SampleEvent> of(Triggers on) {
        List<SampleEvent> events = new ArrayList<>();
        on.manual().ifPresent(it -> events.add(of(Trigger.MANUAL, List.of(), it.inputs())));
        on.pullRequest()
                .ifPresent(it ->
                        events.add(of(Trigger.PULL_REQUEST, it.label().stream().toList(), it.inputs())));
        on.comment().ifPresent(it -> events.add(of(Trigger.COMMENT, List.of(), it.inputs())));
        on.push().ifPresent(it -> events.add(of(Trigger.PUSH, List.of(), it.inputs())));
        on.mergeGroup().ifPresent(it -> events.add(of(Trigger.MERGE_GROUP, List.of(), it.inputs())));
        on.schedule().forEach(it -> events.add(of(Trigger.SCHEDULE, List.of(), it.inputs())));
        return events;
    }

    /** The first with that name, which the pipeline must have. */
    public static SampleEvent named(String name, Triggers on) {
        List<SampleEvent> events = of(on);
        return events.stream()
                .filter(event -> event.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.usage("the pipeline's on: section has no " + Terminal.plain(name) + ", only "
                        + events.stream().map(SampleEvent::name).distinct().collect(Collectors.joining(", "))));
    }

    private static SampleEvent of(Trigger trigger, List<String> labels, Map<String, String> inputs) {
        Integer pr = trigger == Trigger.PULL_REQUEST || trigger == Trigger.COMMENT ? 1 : null;
        return new SampleEvent(
                new EventFacts(trigger, pr, BRANCH, new Sha("0".repeat(40)), "user", false, labels), inputs);
    }

    public String name() {
        return facts.name().word();
    }

    SampleEvent onBranch(String branch) {
        return new SampleEvent(
                new EventFacts(
                        facts.name(), facts.pr(), branch, facts.sha(), facts.actor(), facts.fork(), facts.labels()),
                inputs);
    }

    /** Throws {@link PlanFailure} for what a run would refuse. */
    public Plan plan(Pipeline pipeline, Choices choices, Function<String, Optional<byte[]>> files) {
        Map<String, String> all = new HashMap<>(inputs);
        all.putAll(choices.inputs());
        return Plan.of(pipeline, facts, all, choices.jobs(), files);
    }
}
