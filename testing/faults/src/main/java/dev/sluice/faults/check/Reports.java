package dev.sluice.faults.check;

import dev.sluice.faults.check.Evidence.Span;
import dev.sluice.faults.check.Violation.Rule;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.PostedComment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** There is no duplicate check or comment, and logs are whole and in order. */
final class Reports {
    private static final Pattern MARKER = Pattern.compile("<!-- sluice .*? -->");
    private static final Pattern LINE = Pattern.compile("(\\w+/\\S.*/\\d+/\\d+) line (\\d+)$", Pattern.MULTILINE);

    private Reports() {}

    static List<Violation> check(Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        for (Proposal proposal : evidence.proposals()) {
            repeated(evidence.checksOf(proposal).stream().map(Check::name))
                    .forEach(name -> found.add(new Violation(Rule.DUPLICATE_CHECK, "'" + name + "' of " + proposal)));
            if (proposal.fate() != Proposal.Fate.SUPERSEDED) {
                found.addAll(comments(proposal, evidence));
            }
        }
        found.addAll(logs(evidence));
        return found;
    }

    private static List<Violation> comments(Proposal head, Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        List<String> bodies = evidence.comments().stream()
                .filter(comment -> comment.pullRequest() == head.pullRequest())
                .map(PostedComment::body)
                .toList();
        repeated(bodies.stream()
                        .map(body -> MARKER.matcher(body)
                                .results()
                                .map(java.util.regex.MatchResult::group)
                                .findFirst()
                                .orElse(body)))
                .forEach(marker -> found.add(new Violation(Rule.DUPLICATE_COMMENT, marker + " on " + head)));
        if (bodies.stream()
                .noneMatch(body -> body.contains("<!-- sluice pipeline=")
                        && body.contains(head.sha().substring(0, 7))
                        && !body.contains("Under way"))) {
            found.add(new Violation(Rule.NO_FINAL_COMMENT, head.toString()));
        }
        return found;
    }

    private static List<Violation> logs(Evidence evidence) {
        List<Violation> found = new ArrayList<>();
        Map<String, List<Integer>> numbers = new HashMap<>();
        for (Evidence.Log log : evidence.logs()) {
            if (!log.complete()) {
                found.add(new Violation(Rule.LOG_INCOMPLETE, "the log of " + log.attempt() + " is still open"));
            }
            LINE.matcher(log.text())
                    .results()
                    .forEach(line -> numbers.computeIfAbsent(line.group(1), label -> new ArrayList<>())
                            .add(Integer.parseInt(line.group(2))));
        }
        for (Execution execution : evidence.executions()) {
            List<Integer> seen = numbers.getOrDefault(execution.label(), List.of());
            Span life = new Span(execution.start(), execution.lastSeen());
            // A full disk takes no lines, and a kill takes with it those that were on their way to the disk.
            if (evidence.harm().fullDisks().stream().anyMatch(life::overlaps)) {
                continue;
            }
            if (!seen.equals(IntStream.rangeClosed(1, seen.size()).boxed().toList())) {
                found.add(new Violation(Rule.LOG_DAMAGED, execution.label() + " has the lines " + seen));
            } else if (seen.size()
                    < execution.lines() - (execution.end() == Execution.End.NONE ? Marks.LINES_IN_A_TICK : 0)) {
                found.add(new Violation(
                        Rule.LOG_INCOMPLETE,
                        execution.label() + " has " + seen.size() + " of " + execution.lines() + " lines"));
            }
        }
        return found;
    }

    private static List<String> repeated(Stream<String> words) {
        Set<String> seen = new HashSet<>();
        return words.filter(word -> !seen.add(word)).distinct().toList();
    }
}
