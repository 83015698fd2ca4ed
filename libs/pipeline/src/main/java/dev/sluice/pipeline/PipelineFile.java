package dev.sluice.pipeline;

import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.input.Inputs;
import dev.sluice.pipeline.job.Env;
import dev.sluice.pipeline.job.JobsSection;
import dev.sluice.pipeline.job.KeyHabits;
import dev.sluice.pipeline.job.Times;
import dev.sluice.pipeline.toolchain.Toolchains;
import dev.sluice.pipeline.trigger.Triggers;
import dev.sluice.pipeline.trigger.TriggersSection;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Value;
import dev.sluice.yaml.Yaml;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads .sluice/NAME.yml. */
public final class PipelineFile {
    public static final String FOLDER = ".sluice";

    private static final Pattern FILE_NAME = Pattern.compile("(?:.*/)?([^/]+)\\.ya?ml");

    private PipelineFile() {}

    /** The pipeline's key, if the path is that of a YAML file. */
    public static Optional<String> keyOf(String path) {
        Matcher name = FILE_NAME.matcher(path);
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    /** The name of the check of a file that gives none, or cannot be read. It never looks like a derived name. */
    public static String defaultName(String key) {
        try {
            return CheckName.checked(key);
        } catch (IllegalArgumentException e) {
            return CheckName.standIn(key);
        }
    }

    /** @param path as it should stand in faults */
    public static Parsed<Pipeline> parse(String path, byte[] bytes) {
        String key = keyOf(path).orElse(path);
        return Yaml.read(path, bytes, root -> root.object(file -> pipeline(key, file, root.origin())));
    }

    private static Pipeline pipeline(String key, Fields file, Origin origin) {
        KeyHabits.refuseInFile(file);
        Inputs inputs = Inputs.read(file.get("inputs"));
        Scope scope = Scope.ofFile(inputs.shape());
        Env env = Env.read(file.get("env"), scope, Set.of());
        Toolchains toolchains = Toolchains.read(file.get("toolchains"), scope);
        return new Pipeline(
                key,
                name(key, file),
                triggers(file.required("on"), inputs),
                Forks.read(file.get("forks")),
                file.has("approval") ? Optional.of(Approval.read(file.get("approval"))) : Optional.empty(),
                inputs,
                Concurrency.read(file.get("concurrency"), scope),
                scope.setting(file.get("timeout"), Times::parse),
                Checkout.read(file.get("checkout")),
                toolchains,
                new JobsSection(scope, inputs, env, toolchains).read(file.required("jobs")),
                origin);
    }

    private static String name(String key, Fields file) {
        Value name = file.get("name");
        if (!name.isPresent() && !defaultName(key).equals(key)) {
            file.fault("the file's name cannot be the name of its check; rename the file, or add name:");
        }
        return name.as(CheckName::checked).orElseGet(() -> defaultName(key));
    }

    /** Nobody is there to give a required input to a run that starts by itself. */
    private static Triggers triggers(Value section, Inputs inputs) {
        int faultsBefore = section.faultCount();
        Triggers on = TriggersSection.read(section, inputs::readGiven);
        if (section.faultCount() == faultsBefore) {
            BiConsumer<String, Map<String, String>> check = (trigger, given) -> inputs.lacking(given)
                    .forEach(input -> section.fault(trigger + " must set the required input '" + input + "'"));
            on.pullRequest().ifPresent(trigger -> check.accept("pull_request", trigger.inputs()));
            on.push().ifPresent(trigger -> check.accept("push", trigger.inputs()));
            on.mergeGroup().ifPresent(trigger -> check.accept("merge_group", trigger.inputs()));
            on.schedule().forEach(trigger -> check.accept("schedule", trigger.inputs()));
        }
        return on;
    }
}
