package dev.sluice.pipeline.job;

import dev.sluice.events.Harvest;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.util.List;

/** A job's junit: and artifacts: keys, as they are written. */
record HarvestTemplate(List<Setting<String>> junit, List<Setting<String>> artifacts) {
    private static final int MAX_PATTERNS = 50;

    static HarvestTemplate read(Fields job, Scope scope) {
        return new HarvestTemplate(patterns(job.get("junit"), scope), patterns(job.get("artifacts"), scope));
    }

    private static List<Setting<String>> patterns(Value section, Scope scope) {
        if (section.items().size() > MAX_PATTERNS) {
            section.fault("more than the limit of " + MAX_PATTERNS + " patterns");
        }
        return section.items().stream()
                .map(item -> scope.setting(item, HarvestTemplate::checked))
                .toList();
    }

    /** What other tools read as an exclusion or a choice would silently match nothing here. */
    private static String checked(String pattern) {
        if (pattern.startsWith("!") || pattern.matches("(?s).*(\\{[^{},]*+,[^{}]*+}|\\$[{A-Za-z_]).*")) {
            throw Scalars.expected("a pattern with only *, ** and ? as signs, and no variable", pattern);
        }
        return InnerPath.checked(pattern, "the workspace or the scratch folder");
    }

    Harvest in(Bindings bindings) {
        return new Harvest(in(junit, bindings), in(artifacts, bindings));
    }

    private static List<String> in(List<Setting<String>> patterns, Bindings bindings) {
        return patterns.stream()
                .flatMap(pattern -> pattern.in(bindings).stream())
                .distinct()
                .toList();
    }
}
