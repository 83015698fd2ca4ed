package dev.sluice.faults.check;

import dev.sluice.faults.check.Evidence.Span;
import dev.sluice.faults.check.Violation.Rule;
import dev.sluice.kit.github.Check;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every request ends in a final check, with the verdict that its script deserves. */
final class Verdicts {
    private static final String PIPELINE = "ci";

    private Verdicts() {}

    static List<Violation> check(Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        for (Proposal proposal : evidence.proposals()) {
            Collection<Check> checks = evidence.checksOf(proposal);
            List<Execution> executions = evidence.executionsOf(proposal);
            // A head that was replaced before Sluice heard of it rightly has no run.
            boolean passedOver =
                    proposal.fate() == Proposal.Fate.SUPERSEDED && executions.isEmpty() && checks.isEmpty();
            if (!passedOver && checks.stream().noneMatch(check -> check.name().equals(PIPELINE))) {
                found.add(new Violation(Rule.NO_FINAL_CHECK, proposal + " has no check"));
            }
            for (Check check : checks) {
                String about = "'" + check.name() + "' of " + proposal + " (" + check.externalId() + ", "
                        + check.title() + ")";
                if (!check.isCompleted()) {
                    found.add(new Violation(Rule.NO_FINAL_CHECK, about + " is " + check.status()));
                } else if ("success".equals(check.conclusion())) {
                    unproven(proposal, check, executions)
                            .forEach(cell -> found.add(new Violation(
                                    Rule.FALSE_GREEN, about + " is green, but " + cell + " did not pass")));
                } else if (!isDeserved(proposal, check, executions, evidence.harm())) {
                    found.add(new Violation(
                            Rule.WRONG_VERDICT,
                            about + " is " + check.conclusion() + ": "
                                    + check.summary().lines().limit(14).collect(Collectors.joining(" "))));
                }
                if (evidence.checkWritesOf(proposal).stream()
                        .anyMatch(earlier -> earlier.id() == check.id()
                                && earlier.isCompleted()
                                && !Objects.equals(earlier.conclusion(), check.conclusion()))) {
                    found.add(new Violation(Rule.CHANGED_VERDICT, about));
                }
            }
        }
        found.addAll(deadLetters(evidence));
        return found;
    }

    /** The check's cells whose last attempt did not reach a good end. */
    private static List<String> unproven(Proposal proposal, Check check, List<Execution> executions) {
        return proposal.cells().stream()
                .filter(cell -> check.name().equals(PIPELINE)
                        || check.name().equals(PIPELINE + " / " + cell.substring(0, cell.indexOf('/'))))
                .filter(cell -> executions.stream()
                        .filter(execution -> execution.cell().equals(cell))
                        .max(Comparator.comparingInt(Execution::attempt))
                        .filter(last -> last.end() == Execution.End.PASSED)
                        .isEmpty())
                .sorted()
                .toList();
    }

    private static boolean isDeserved(Proposal proposal, Check check, List<Execution> executions, Evidence.Harm harm) {
        boolean diskWasFull = harm.fullDisks().stream().anyMatch(new Span(proposal.at(), check.writtenAt())::overlaps);
        boolean wasCancelled = proposal.fate() != Proposal.Fate.LEFT_ALONE
                || executions.stream().map(Execution::run).anyMatch(harm.cancelledRuns()::contains);
        boolean isJob = !check.name().equals(PIPELINE);
        return switch (String.valueOf(check.conclusion())) {
            case "failure" ->
                diskWasFull
                        || (proposal.script() == Proposal.Script.FAILS
                                && executions.stream().anyMatch(execution -> execution.end() == Execution.End.FAILED));
            // A job that is not run, after another has failed, shows as cancelled too.
            case "cancelled" -> wasCancelled || (isJob && diskWasFull);
            default -> false;
        };
    }

    private static List<Violation> deadLetters(Evidence evidence) {
        Set<String> planted = evidence.harm().undecodable();
        return Stream.concat(
                        evidence.deadLetters().stream()
                                .filter(letter -> !planted.contains(letter.key()))
                                .map(letter -> new Violation(Rule.STRAY_DEAD_LETTER, letter.toString())),
                        planted.stream()
                                .filter(key -> evidence.deadLetters().stream()
                                        .noneMatch(letter -> letter.key().equals(key)))
                                .map(key ->
                                        new Violation(Rule.UNREPORTED_RECORD, key + " is not among the dead letters")))
                .toList();
    }
}
