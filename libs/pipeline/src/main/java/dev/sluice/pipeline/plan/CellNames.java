package dev.sluice.pipeline.plan;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.job.Job;
import dev.sluice.pipeline.job.Names;
import dev.sluice.pipeline.matrix.Combination;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives each cell of a run a name of its own. */
final class CellNames {
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> repeats = new HashMap<>();

    String next(Job job, Combination cell, Bindings bindings) {
        Optional<String> given = job.name()
                .in(bindings)
                .map(name -> Names.fit(name, Names.MAX_LENGTH))
                .filter(name -> !name.isEmpty());
        boolean labelled =
                !cell.label().isEmpty() && (given.isEmpty() || !job.name().readsMatrix());
        String wanted =
                Names.fit(given.orElse(job.key()) + (labelled ? " (" + cell.label() + ")" : ""), Names.MAX_LENGTH);
        String name = wanted;
        while (!taken.add(name)) {
            String suffix = " #" + (repeats.merge(wanted, 1, Integer::sum) + 1);
            name = Names.fit(wanted, Names.MAX_LENGTH - suffix.length()) + suffix;
        }
        return name;
    }
}
