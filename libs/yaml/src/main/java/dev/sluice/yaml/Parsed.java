package dev.sluice.yaml;

import java.util.List;
import java.util.Optional;

/** What a file says, or all that is wrong with it. */
public sealed interface Parsed<T> {
    /** The value, or as much of it as could be read around the faults. */
    Optional<T> readable();

    record Valid<T>(T value) implements Parsed<T> {
        @Override
        public Optional<T> readable() {
            return Optional.of(value);
        }
    }

    record Invalid<T>(List<Fault> faults, Optional<T> readable) implements Parsed<T> {}
}
