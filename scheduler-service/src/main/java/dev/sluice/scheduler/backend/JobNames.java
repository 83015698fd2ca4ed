package dev.sluice.scheduler.backend;

import dev.sluice.events.AttemptId;
import java.util.Optional;

/**
 * Names that tell this installation's jobs from all others under the same account. An array's name is its attempts'
 * with an x for the cell, and a task's index is its cell. So an attempt's row fixes both names before any sbatch.
 */
public record JobNames(String installation) {
    private static final String ANY_CELL = "-x-";

    public String of(AttemptId attempt) {
        return prefix() + attempt;
    }

    String ofArray(AttemptId member) {
        return prefix() + member.run() + ANY_CELL + member.number();
    }

    Optional<AttemptId> attempt(String name, Optional<String> index) {
        if (!name.startsWith(prefix()) || name.contains(ANY_CELL) != index.isPresent()) {
            return Optional.empty();
        }
        String id = name.substring(prefix().length());
        try {
            return Optional.of(AttemptId.fromString(
                    index.map(cell -> id.replace(ANY_CELL, "-" + cell + "-")).orElse(id)));
        } catch (IllegalArgumentException notAnId) {
            return Optional.empty();
        }
    }

    String prefix() {
        return "sluice-" + installation + "-";
    }
}
