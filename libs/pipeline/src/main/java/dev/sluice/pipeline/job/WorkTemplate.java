package dev.sluice.pipeline.job;

import dev.sluice.events.Step;
import dev.sluice.events.When;
import dev.sluice.events.Work;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a job does within its allocation, as it is written. Each cell makes its own {@link Work} of it. */
public final class WorkTemplate {
    private static final int MAX_STEPS = 100;
    private static final Duration DEFAULT_CLEANUP = Duration.ofMinutes(2);

    private final Allocation allocation;
    private final Retry retry;
    private final Setting<Duration> queueTimeout;
    private final Setting<Duration> cleanupTimeout;
    private final Env pipelineEnv;
    private final Env env;
    private final List<StepTemplate> steps;
    private final List<String> secrets;
    private final HarvestTemplate harvest;
    private final Optional<ContainerTemplate> container;

    /** @param taken the variables that inputs and the matrix set, as far as they are known yet */
    WorkTemplate(Fields job, Scope scope, Env pipelineEnv, Set<String> taken, Allocation allocation, Retry retry) {
        this.allocation = allocation;
        this.retry = retry;
        this.pipelineEnv = pipelineEnv;
        queueTimeout = scope.setting(job.get("queue-timeout"), Times::parse);
        cleanupTimeout = scope.setting(job.get("cleanup-timeout"), Times::parse);
        env = Env.read(job.get("env"), scope, taken);
        container = ContainerTemplate.read(job.get("container"), scope);
        secrets = job.get("secrets").list(name -> name.as(Work::checkedVariable)).stream()
                .distinct()
                .toList();
        harvest = HarvestTemplate.read(job, scope);
        boolean scripted = job.get("script").isPresent();
        if (scripted) {
            job.refuse("steps", "cannot stand beside script");
        }
        Value section = KeyHabits.refuseInJob(job) || scripted ? job.get("steps") : job.required("steps");
        List<Value> items = section.items();
        if (section.isList() && (items.isEmpty() || items.size() > MAX_STEPS)) {
            section.fault("a job has from 1 to " + MAX_STEPS + " steps");
        }
        steps = items.stream()
                .limit(MAX_STEPS)
                .flatMap(item -> item.object(step -> StepTemplate.read(step, scope, taken)).stream())
                .toList();
        pipelineEnv.collisions(taken).forEach(section::report);
    }

    /**
     * Empty if conditions leave it no step but those that tidy up. Throws {@link FaultException}.
     *
     * @param given the variables of the inputs and the matrix
     */
    public Optional<Work> in(Bindings bindings, Map<String, String> given, Optional<BatchScript> script) {
        List<Step> kept = Stream.concat(
                        script.map(BatchScript::step).stream(),
                        steps.stream().flatMap(step -> step.in(bindings, given.keySet()).stream()))
                .toList();
        // Steps that only tidy up must not pass for the tests that their conditions took out.
        boolean hadMainStep = steps.stream().anyMatch(step -> step.when() == When.SUCCESS);
        if (kept.stream().noneMatch(step -> step.when() == When.SUCCESS || !hadMainStep)) {
            return Optional.empty();
        }
        Map<String, String> variables = new LinkedHashMap<>(given);
        variables.putAll(pipelineEnv.in(bindings, given.keySet()));
        variables.putAll(env.in(bindings, given.keySet()));
        return Optional.of(new Work(
                allocation.timeLimit(bindings, script),
                queueTimeout.in(bindings).orElse(null),
                cleanupTimeout.in(bindings).orElse(DEFAULT_CLEANUP),
                variables,
                kept,
                retry.onOutput(),
                secrets,
                container.flatMap(template -> template.in(bindings)).orElse(null),
                harvest.in(bindings)));
    }

    public boolean hasSteps() {
        return !steps.isEmpty();
    }

    public boolean keepsArtifacts() {
        return !harvest.artifacts().isEmpty();
    }
}
