package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The value of a key that may hold expressions. */
public final class Setting<T> {
    private final Origin origin;
    private final Set<String> roots;
    private final Function<Bindings, Optional<T>> value;

    Setting(Origin origin, List<Expression> expressions, Function<Bindings, Optional<T>> value) {
        this.origin = origin;
        this.roots = expressions.stream()
                .flatMap(Expression::paths)
                .map(path -> path.get(0))
                .collect(Collectors.toSet());
        this.value = value;
    }

    public static <T> Setting<T> absent(Value value) {
        return new Setting<>(value.origin(), List.of(), bindings -> Optional.empty());
    }

    /**
     * Empty if the key is left out or comes to nothing. Also empty if it reads needs and the bindings have none yet,
     * so that all else in a cell can be tried before any job has run. Throws {@link FaultException}.
     */
    public Optional<T> in(Bindings bindings) {
        try {
            bindings.budget().spend(1);
            return roots.contains(Bindings.NEEDS) && !bindings.hasNeeds() ? Optional.empty() : value.apply(bindings);
        } catch (IllegalArgumentException e) {
            throw new FaultException(origin, e.getMessage());
        }
    }

    /** Whether it is the same in every run and cell. */
    public boolean isConstant() {
        return roots.isEmpty();
    }

    public boolean readsMatrix() {
        return roots.contains(Bindings.MATRIX);
    }

    public Origin origin() {
        return origin;
    }
}
