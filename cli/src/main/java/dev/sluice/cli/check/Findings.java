package dev.sluice.cli.check;

import dev.sluice.cli.plan.Choices;
import dev.sluice.cli.plan.PipelineOnDisk;
import dev.sluice.cli.plan.SampleEvent;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** All that admission would hold against a pipeline file, as far as that can be told offline. */
final class Findings {
    private Findings() {}

    /** @param neighbours the pipelines of its repository, which may include it */
    static List<String> of(PipelineOnDisk saved, List<PipelineOnDisk> neighbours) {
        Stream<String> own = saved.parsed() instanceof Parsed.Invalid<Pipeline> invalid
                ? invalid.faults().stream().map(Fault::toString)
                : refusals(saved, saved.parsed().readable().orElseThrow());
        Stream<String> twins = neighbours.stream()
                .filter(other -> areTwins(saved, other))
                .map(twin -> saved.file() + ":1:1: " + twin.file() + " has the same name; each pipeline needs its own");
        return Stream.concat(twins, own).toList();
    }

    /** Each fault once, with the triggers that meet it unless all do. */
    private static Stream<String> refusals(PipelineOnDisk saved, Pipeline pipeline) {
        // A required input may be left to the caller, whose value cannot be guessed.
        List<SampleEvent> events = SampleEvent.of(pipeline.on()).stream()
                .filter(event -> pipeline.inputs().lacking(event.inputs()).isEmpty())
                .toList();
        Map<Fault, List<String>> met = new LinkedHashMap<>();
        for (SampleEvent event : events) {
            try {
                event.plan(pipeline, new Choices(), saved::beside);
            } catch (PlanFailure failure) {
                failure.faults()
                        .forEach(fault -> met.computeIfAbsent(fault, first -> new ArrayList<>())
                                .add(event.name()));
            }
        }
        return met.entrySet().stream()
                .map(fault -> fault.getKey()
                        + (fault.getValue().size() == events.size()
                                ? ""
                                : " (on " + String.join(", ", new LinkedHashSet<>(fault.getValue())) + ")"));
    }

    private static boolean areTwins(PipelineOnDisk one, PipelineOnDisk other) {
        return !Objects.equals(one.file().getFileName(), other.file().getFileName())
                && (key(one).equals(key(other)) || name(one).equalsIgnoreCase(name(other)));
    }

    private static String key(PipelineOnDisk saved) {
        return PipelineFile.keyOf(saved.file().toString()).orElse("");
    }

    private static String name(PipelineOnDisk saved) {
        return saved.parsed().readable().map(Pipeline::name).orElseGet(() -> PipelineFile.defaultName(key(saved)));
    }
}
