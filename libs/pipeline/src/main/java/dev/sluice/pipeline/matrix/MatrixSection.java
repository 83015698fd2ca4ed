package dev.sluice.pipeline.matrix;

import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a job's matrix: map. */
public final class MatrixSection {
    private MatrixSection() {}

    public static Matrix read(Value section, Scope scope) {
        Map<String, Formula> axes = new LinkedHashMap<>();
        Optional<Setting<String>> file = Optional.empty();
        List<Matrix.Rule> exclude = List.of();
        List<Matrix.Rule> include = List.of();
        List<Value.Entry> entries = section.entries();
        for (Value.Entry entry : entries) {
            Value value = entry.value();
            switch (entry.name()) {
                case "from-file" -> file = Optional.of(scope.setting(value, MatrixSection::path));
                case "exclude" -> exclude = rules(value, Optional.of(scope));
                case "include" -> include = rules(value, Optional.of(scope));
                case "from_file", "fromFile", "includes", "excludes", "fail-fast", "max-parallel" ->
                    entry.key().fault(misplaced(entry.name()));
                default -> {
                    entry.key().as(Variables::key);
                    if (!value.isPresent() || value.isMap()) {
                        value.fault("expected a list of values");
                    }
                    axes.put(entry.name(), Formula.read(value, Optional.of(scope)));
                }
            }
        }
        if (file.isPresent() && !axes.isEmpty()) {
            section.fault("from-file lists the cells, so only include and exclude may stand beside it");
        } else if (axes.size() > Combination.MAX_VALUES) {
            section.fault("a cell has more than the limit of " + Combination.MAX_VALUES + " values");
        } else if (section.isMap() && entries.isEmpty()) {
            section.fault("the matrix is empty");
        }
        return new Matrix(section.origin(), axes, file, exclude, include);
    }

    static List<Matrix.Rule> rules(Value list, Optional<Scope> scope) {
        List<Value> items = list.items();
        if (items.size() > Matrix.MAX_CELLS) {
            list.fault("more than the limit of 1,000 cells");
            return List.of();
        }
        List<Matrix.Rule> rules = new ArrayList<>();
        for (Value item : items) {
            if (Formula.read(item, scope) instanceof Formula.MapOf values
                    && !values.members().isEmpty()) {
                rules.add(new Matrix.Rule(values, item.origin()));
            } else {
                item.fault("expected a map with at least one value");
            }
        }
        return rules;
    }

    /** Taken for an axis, such a key would quietly do something else. */
    private static String misplaced(String key) {
        return "'" + key + "' "
                + Suggestion.nearest(key, List.of("from-file", "include", "exclude"))
                        .map(meant -> "is not a key here; did you mean '" + meant + "'?")
                        .orElse("belongs to the job, beside matrix");
    }

    private static String path(String text) {
        String path = InnerPath.checked(text, "the repository");
        if (path.equals(".")) {
            throw Scalars.expected("a file", text);
        }
        return path;
    }
}
