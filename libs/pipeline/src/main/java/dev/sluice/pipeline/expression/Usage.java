package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Suggestion;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names that a part of a file reads, each with the first place where it does. */
public record Usage(Map<List<String>, Origin> paths) {
    public boolean readsNeeds() {
        return paths.keySet().stream().anyMatch(path -> path.get(0).equals(Bindings.NEEDS));
    }

    /** For a matrix that was not known when the file was read: each key that is read must be in some cell. */
    public List<Fault> unknownIn(List<Datum.Members> cells) {
        List<Fault> faults = new ArrayList<>();
        paths.forEach((path, origin) -> {
            List<String> keys = path.subList(1, path.size());
            if (path.get(0).equals(Bindings.MATRIX)
                    && cells.stream().allMatch(cell -> cell.at(keys).isEmpty())) {
                Set<String> known = new LinkedHashSet<>();
                for (Datum.Members cell : cells) {
                    if (cell.at(keys.subList(0, keys.size() - 1)).orElse(null) instanceof Datum.Members parent) {
                        known.addAll(parent.members().keySet());
                    }
                }
                faults.add(origin.fault(
                        "no cell of the matrix has the key " + Suggestion.describe(keys.get(keys.size() - 1), known)));
            }
        });
        return faults;
    }
}
