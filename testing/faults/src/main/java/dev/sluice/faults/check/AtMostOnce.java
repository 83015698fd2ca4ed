package dev.sluice.faults.check;

import dev.sluice.faults.check.Evidence.Span;
import dev.sluice.faults.check.Violation.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** No attempt's steps run twice, and no two attempts of a cell, or runs of a group, overlap. */
final class AtMostOnce {
    private AtMostOnce() {}

    static List<Violation> check(Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        for (Proposal proposal : evidence.proposals()) {
            forEachPair(evidence.executionsOf(proposal), (one, other) -> {
                if (!one.cell().equals(other.cell())) {
                    return;
                }
                // The load asks for no re-run, so a second run of a commit repeats the first.
                if (one.attempt() == other.attempt()) {
                    found.add(new Violation(Rule.RAN_TWICE, one + " and " + other));
                } else if (overlap(one, other)) {
                    found.add(new Violation(Rule.ATTEMPTS_OVERLAP, one + " and " + other));
                }
            });
        }
        forEachPair(
                evidence.proposals().stream()
                        .filter(proposal -> proposal.group().isPresent())
                        .toList(),
                (one, other) -> {
                    if (one.group().equals(other.group())
                            && spanOf(evidence.executionsOf(one))
                                    .flatMap(span ->
                                            spanOf(evidence.executionsOf(other)).filter(span::overlaps))
                                    .isPresent()) {
                        found.add(new Violation(Rule.GROUP_OVERLAPS, one + " and " + other));
                    }
                });
        evidence.slurm().accounting().stream()
                .filter(job -> job.state().startsWith("REQUEUE"))
                .forEach(job -> found.add(new Violation(Rule.RAN_TWICE, job.toString())));
        return found;
    }

    private static boolean overlap(Execution one, Execution other) {
        return new Span(one.start(), one.lastSeen()).overlaps(new Span(other.start(), other.lastSeen()));
    }

    private static Optional<Span> spanOf(List<Execution> executions) {
        return executions.stream()
                .map(Execution::start)
                .min(Comparator.naturalOrder())
                .flatMap(from -> executions.stream()
                        .map(Execution::lastSeen)
                        .max(Comparator.naturalOrder())
                        .map(to -> new Span(from, to)));
    }

    private static <T> void forEachPair(List<T> all, BiConsumer<T, T> action) {
        for (int i = 0; i < all.size(); i++) {
            for (int j = i + 1; j < all.size(); j++) {
                action.accept(all.get(i), all.get(j));
            }
        }
    }
}
