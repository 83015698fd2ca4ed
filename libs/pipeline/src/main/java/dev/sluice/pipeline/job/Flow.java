package dev.sluice.pipeline.job;

import dev.sluice.events.When;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.matrix.Matrix;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The keys that steer a job as a whole. They are the same for all its cells.
 *
 * @param optionalNeeds those of its needs that may be skipped
 */
public record Flow(
        List<String> needs,
        Set<String> optionalNeeds,
        When when,
        Setting<Gate> gate,
        Setting<Integer> maxParallel,
        Setting<Boolean> failFast) {
    private record Item(String job, boolean optional) {}

    static Flow read(Fields job, Scope scope, List<String> jobs) {
        List<Item> items = job.get("needs").list(item -> item(item, jobs));
        List<String> needs = items.stream().map(Item::job).distinct().toList();
        Set<String> optional = new HashSet<>(needs);
        items.stream().filter(item -> !item.optional()).forEach(item -> optional.remove(item.job()));
        When when = job.get("when").oneOf(When.class).orElse(When.SUCCESS);
        if (when == When.FAILURE && job.get("needs").items().isEmpty()) {
            job.get("when").fault("a job with no needs has no failure to wait for, and would never run");
        }
        return new Flow(
                needs,
                Set.copyOf(optional),
                when,
                scope.setting(job.get("gate"), text -> Scalars.oneOf(text, Gate.class)),
                scope.setting(job.get("max-parallel"), text -> (int) Scalars.whole(text, 1, Matrix.MAX_CELLS)),
                scope.setting(job.get("fail-fast"), Scalars::bool));
    }

    private static Optional<Item> item(Value item, List<String> jobs) {
        if (!item.isMap()) {
            return item.as(name -> new Item(known(name, jobs), false));
        }
        return item.object(fields -> {
                    boolean optional = fields.get("optional").bool().orElse(false);
                    return fields.required("job").as(name -> new Item(known(name, jobs), optional));
                })
                .flatMap(Function.identity());
    }

    private static String known(String name, List<String> jobs) {
        if (!jobs.contains(name)) {
            throw new IllegalArgumentException("unknown job " + Suggestion.describe(name, jobs));
        }
        return name;
    }
}
