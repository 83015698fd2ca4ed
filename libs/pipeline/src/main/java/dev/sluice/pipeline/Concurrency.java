package dev.sluice.pipeline;

import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.util.Optional;
import java.util.regex.Pattern;

/** The concurrency: section. Runs whose groups have the same name take turns. */
public record Concurrency(Setting<String> group, Setting<Boolean> cancelInProgress) {
    private static final Pattern GROUP = Pattern.compile("\\P{Cntrl}{1,400}");

    static Optional<Concurrency> read(Value section, Scope scope) {
        if (section.isText()) {
            return Optional.of(new Concurrency(group(section, scope), Setting.absent(section)));
        }
        return section.optionalObject(fields -> new Concurrency(
                group(fields.required("group"), scope),
                scope.setting(fields.get("cancel-in-progress"), Scalars::bool)));
    }

    private static Setting<String> group(Value value, Scope scope) {
        return scope.setting(value, text -> Scalars.matching(text, GROUP, "one line of up to 400 characters"));
    }
}
