package dev.sluice.faults.check;

import java.util.List;
import java.util.stream.Stream;

/** Holds the promises against the evidence. It shares no code with the services. */
public final class Checker {
    private Checker() {}

    public static List<Violation> violations(Evidence evidence) {
        return Stream.of(
                        Verdicts.check(evidence),
                        AtMostOnce.check(evidence),
                        Tidiness.check(evidence),
                        Reports.check(evidence))
                .flatMap(List::stream)
                .toList();
    }
}
