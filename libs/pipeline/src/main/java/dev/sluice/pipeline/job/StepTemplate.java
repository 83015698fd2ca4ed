package dev.sluice.pipeline.job;

import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.slurm.SrunOption;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A step as it is written. Each cell makes its own {@link Step} of it. */
record StepTemplate(
        Setting<String> name,
        String firstLine,
        StepKind kind,
        String run,
        Setting<Boolean> condition,
        When when,
        Setting<Boolean> keepGoing,
        Setting<Boolean> continueOnError,
        Env env,
        Setting<String> workingDirectory,
        Setting<Duration> timeout,
        Setting<Duration> silenceTimeout,
        Optional<List<Setting<Optional<String>>>> srun,
        Setting<Boolean> inContainer) {

    static StepTemplate read(Fields step, Scope scope, Set<String> taken) {
        boolean action = KeyHabits.refuseInStep(step);
        String run = (action ? step.get("run") : step.required("run"))
                .as(Script::checked)
                .orElse("");
        return new StepTemplate(
                scope.setting(step.get("name"), StepTemplate::name),
                name(run),
                step.get("kind").oneOf(StepKind.class).orElse(StepKind.TEST),
                run,
                scope.condition(step.get("if")),
                step.get("when").oneOf(When.class).orElse(When.SUCCESS),
                scope.setting(step.get("keep-going"), Scalars::bool),
                scope.setting(step.get("continue-on-error"), Scalars::bool),
                Env.read(step.get("env"), scope, taken),
                scope.setting(step.get("working-directory"), path -> InnerPath.checked(path, "the workspace")),
                scope.setting(step.get("timeout"), Times::parse),
                scope.setting(step.get("silence-timeout"), Times::parse),
                step.has("srun") ? step.get("srun").object(options -> srun(options, scope)) : Optional.empty(),
                scope.setting(step.get("container"), Scalars::bool));
    }

    private static String name(String text) {
        return Names.fit(text.strip().lines().findFirst().orElse(""), Names.MAX_LENGTH);
    }

    private static List<Setting<Optional<String>>> srun(Fields options, Scope scope) {
        SrunOption.RESERVED.forEach(name -> options.refuse(name, SrunOption.WHY_RESERVED));
        options.refuse("time", "is not a key here; give the step a timeout");
        return Arrays.stream(SrunOption.values())
                .filter(option -> options.has(option.longName()))
                .map(option -> scope.setting(options.get(option.longName()), option::argument))
                .toList();
    }

    /** Empty if its condition is false. */
    Optional<Step> in(Bindings bindings, Set<String> taken) {
        if (!condition.in(bindings).orElse(true)) {
            return Optional.empty();
        }
        return Optional.of(new Step(
                name.in(bindings).filter(text -> !text.isEmpty()).orElse(firstLine),
                kind,
                run,
                when,
                keepGoing.in(bindings).orElse(false),
                continueOnError.in(bindings).orElse(false),
                env.in(bindings, taken),
                workingDirectory.in(bindings).orElse(null),
                timeout.in(bindings).orElse(null),
                silenceTimeout.in(bindings).orElse(null),
                srun.map(options -> options.stream()
                                .flatMap(option -> option.in(bindings).flatMap(Function.identity()).stream())
                                .toList())
                        .orElse(null),
                inContainer.in(bindings).orElse(true)));
    }
}
