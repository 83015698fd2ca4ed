package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.Resolution;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A pipeline file that runs by hand, read and planned for one pull request. */
public record Sample(String text) {
    public static final EventFacts EVENT = new EventFacts(
            Trigger.PULL_REQUEST, 7, "fix/ring", new Sha("a".repeat(40)), "octocat", false, List.of("gpu", "12"));

    /** The text starts on line 2. */
    public static Sample of(String text) {
        return new Sample("on: manual\n" + text);
    }

    /** One job named test, with these keys beside its one step. */
    public static Sample job(String keys) {
        return of("jobs: {test: {steps: [{run: make}], " + keys + "}}");
    }

    public Parsed<Pipeline> parse() {
        return PipelineFile.parse("gpu.yml", text.getBytes(UTF_8));
    }

    public List<String> faults() {
        return parse() instanceof Parsed.Invalid<Pipeline> invalid
                ? invalid.faults().stream().map(Fault::toString).toList()
                : List.of();
    }

    public Pipeline pipeline() {
        Parsed<Pipeline> parsed = parse();
        if (parsed instanceof Parsed.Invalid<Pipeline> invalid) {
            throw new AssertionError(invalid.faults().toString());
        }
        return parsed.readable().orElseThrow();
    }

    public Plan plan() {
        return plan(Map.of());
    }

    public Plan plan(Map<String, String> inputs) {
        return Plan.of(pipeline(), EVENT, inputs, Optional.empty(), path -> Optional.empty());
    }

    public Plan filtered(String filter) {
        return Plan.of(pipeline(), EVENT, Map.of(), Optional.of(filter), path -> Optional.empty());
    }

    public Plan withCellsFile(String content) {
        return Plan.of(
                pipeline(),
                EVENT,
                Map.of(),
                Optional.empty(),
                path -> Optional.of(content.getBytes(UTF_8)).filter(bytes -> path.equals("ci/cells.json")));
    }

    public static List<String> names(Plan plan) {
        return plan.cells().stream().map(PlannedCell::name).toList();
    }

    public static Resolution.Ready ready(Plan plan, int cell) {
        return (Resolution.Ready) plan.resolve(plan.cells().get(cell), Map.of());
    }

    public static String numbers(int count) {
        return IntStream.range(0, count).boxed().toList().toString();
    }
}
