package dev.sluice.pipeline.toolchain;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.Toolchain;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.pipeline.job.Cycles;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The toolchains: section. */
public record Toolchains(Map<String, ToolchainTemplate> declared) {
    private static final int MAX_TOOLCHAINS = 20;
    /** Their variables would be Sluice's or Slurm's own, or would steer the loader. */
    private static final Pattern TAKEN = Pattern.compile("(SLUICE|SLURM|INPUT|MATRIX|LD)(_.*)?");

    public static Toolchains read(Value section, Scope scope) {
        List<Value.Entry> entries = section.entries();
        if (entries.size() > MAX_TOOLCHAINS) {
            section.fault("more than the limit of " + MAX_TOOLCHAINS + " toolchains");
            return new Toolchains(Map.of());
        }
        List<String> names = entries.stream().map(Value.Entry::name).toList();
        Map<String, ToolchainTemplate> declared = new LinkedHashMap<>();
        Set<String> prefixes = new HashSet<>();
        for (Value.Entry entry : entries) {
            String prefix = Toolchain.variablePrefix(entry.name());
            if (entry.key().as(Variables::key).isPresent()
                    && (TAKEN.matcher(prefix).matches() || !prefixes.add(prefix))) {
                entry.key().fault("'" + entry.name() + "' would set " + prefix + "_PATH, which is taken");
            }
            entry.value()
                    .object(fields -> ToolchainTemplate.read(entry.name(), fields, scope, names))
                    .ifPresent(template -> declared.put(entry.name(), template));
        }
        Map<String, List<String>> needs = new HashMap<>();
        declared.forEach((name, template) -> needs.put(name, template.needs()));
        Cycles.report(entries, needs);
        return new Toolchains(declared);
    }

    public String checkedName(String name) {
        return known(name, declared.keySet());
    }

    static String known(String name, Collection<String> names) {
        if (!names.contains(name)) {
            throw new IllegalArgumentException("unknown toolchain " + Suggestion.describe(name, names));
        }
        return name;
    }

    /** The named ones and all that they need, each after what it needs. Throws {@link FaultException}. */
    public List<Toolchain> in(Bindings run, List<String> names) {
        Map<String, Toolchain> ordered = new LinkedHashMap<>();
        names.forEach(name -> add(name, run, ordered));
        return List.copyOf(ordered.values());
    }

    private void add(String name, Bindings run, Map<String, Toolchain> ordered) {
        if (!ordered.containsKey(name)) {
            ToolchainTemplate template = requireNonNull(declared.get(name));
            template.needs().forEach(need -> add(need, run, ordered));
            ordered.put(name, template.in(run));
        }
    }
}
