package dev.sluice.yaml;

import java.util.List;

/** What a file says, or all that is wrong with it. */
public sealed interface Parsed<T> {
    record Valid<T>(T value) implements Parsed<T> {}

    record Invalid<T>(List<Fault> faults) implements Parsed<T> {}
}
