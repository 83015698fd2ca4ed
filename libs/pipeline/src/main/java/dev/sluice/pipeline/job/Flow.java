package dev.sluice.pipeline.job;

import dev.sluice.events.When;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.matrix.Matrix;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import java.util.List;

/** The keys that steer a job as a whole. They are the same for all its cells. */
public record Flow(
        List<String> needs, When when, Setting<Gate> gate, Setting<Integer> maxParallel, Setting<Boolean> failFast) {
    static Flow read(Fields job, Scope scope, List<String> jobs) {
        List<String> needs = job.get("needs")
                .list(need -> need.as(name -> {
                    if (!jobs.contains(name)) {
                        throw new IllegalArgumentException("unknown job " + Suggestion.describe(name, jobs));
                    }
                    return name;
                }));
        When when = job.get("when").oneOf(When.class).orElse(When.SUCCESS);
        if (when == When.FAILURE && job.get("needs").items().isEmpty()) {
            job.get("when").fault("a job with no needs has no failure to wait for, and would never run");
        }
        return new Flow(
                needs.stream().distinct().toList(),
                when,
                scope.setting(job.get("gate"), text -> Scalars.oneOf(text, Gate.class)),
                scope.setting(job.get("max-parallel"), text -> (int) Scalars.whole(text, 1, Matrix.MAX_CELLS)),
                scope.setting(job.get("fail-fast"), Scalars::bool));
    }
}
