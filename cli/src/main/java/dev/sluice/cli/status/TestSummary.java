package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.cli.Terminal;
import dev.sluice.events.AttemptId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The counts of a run's tests, and those that failed or are flaky. Only each cell's last attempt counts. */
final class TestSummary {
    private static final int MOST_LISTED = 20;
    private static final int LONGEST_MESSAGE = 200;

    private TestSummary() {}

    /** Empty for a run with no report. */
    static String of(RunView run, TestList tests) {
        Map<AttemptId, String> cells = new HashMap<>();
        run.cells().forEach(cell -> Cells.lastAttempt(cell).ifPresent(attempt -> cells.put(attempt.id(), cell.name())));
        List<TestList.Counts> counts = tests.counts().stream()
                .filter(count -> cells.containsKey(count.attempt()))
                .toList();
        if (counts.isEmpty()) {
            return "";
        }
        long failed = counts.stream().mapToLong(TestList.Counts::failed).sum();
        long flaky = counts.stream().mapToLong(TestList.Counts::flaky).sum();
        List<String> lines = new ArrayList<>();
        lines.add("Tests: %s passed, %s failed, %s flaky, %s skipped"
                .formatted(
                        counts.stream().mapToLong(TestList.Counts::passed).sum(),
                        failed,
                        flaky,
                        counts.stream().mapToLong(TestList.Counts::skipped).sum()));
        List<TestList.Entry> listed = tests.notable().stream()
                .filter(entry -> cells.containsKey(entry.attempt()))
                .limit(MOST_LISTED)
                .toList();
        listed.forEach(entry -> lines.add("  " + entry.test().outcome().word() + " [" + cells.get(entry.attempt())
                + "] " + describe(entry.test())));
        if (failed + flaky > listed.size()) {
            lines.add("  and " + (failed + flaky - listed.size()) + " more");
        }
        return lines.stream().map(Terminal::plain).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String describe(TestCase test) {
        String place =
                test.file() == null ? "" : " (" + test.file() + (test.line() == null ? "" : ":" + test.line()) + ")";
        String message = Objects.toString(test.message(), "").strip();
        return test.fullName() + place + (message.isEmpty() ? "" : ": " + shortened(message));
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_MESSAGE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_MESSAGE)) + "...";
    }
}
