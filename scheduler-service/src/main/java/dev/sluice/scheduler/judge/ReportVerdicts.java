package dev.sluice.scheduler.judge;

import dev.sluice.events.CellState;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import dev.sluice.events.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What test reports say of a job whose steps have passed. They can only take that pass away. */
public final class ReportVerdicts {
    private ReportVerdicts() {}

    /** Whether the verdict waits for a tally. */
    public static boolean needsTally(Work work, ResultRecord record) {
        return !work.harvest().junit().isEmpty()
                && record.endedByItself()
                && record.reportBytes() > 0
                && StepVerdicts.of(work.steps(), record).equals(Verdict.PASSED);
    }

    /**
     * Empty while the reports are not known.
     *
     * @param tally empty if the shared disk did not show all of the reports
     */
    public static Optional<Verdict> of(Work work, ResultRecord record, Optional<Tally> tally, Duration recordAge) {
        List<String> patterns = work.harvest().junit();
        if (patterns.isEmpty()) {
            return Optional.of(Verdict.PASSED);
        }
        Reports reports = record.reports().orElse(new Reports(Reports.State.UNKEPT, 0, List.of()));
        if (reports.state() == Reports.State.EXCESSIVE) {
            return Optional.of(failed(work, "junit matches more than 10,000 reports, or more than 1 GiB of them"));
        }
        if (reports.matches().size() != patterns.size()) {
            return Optional.of(Verdict.infrastructure("the test reports could not be kept; the log says why", false));
        }
        if (tally.isEmpty()) {
            return recordAge.compareTo(Judge.RECORD_DELAY) < 0
                    ? Optional.empty()
                    : Optional.of(Verdict.infrastructure("the test reports never appeared on the login node", false));
        }
        List<String> faults = faults(patterns, reports.matches(), tally.get());
        return Optional.of(faults.isEmpty() ? Verdict.PASSED : failed(work, String.join("; ", faults)));
    }

    private static List<String> faults(List<String> patterns, List<Reports.Match> matches, Tally tally) {
        List<String> faults = new ArrayList<>();
        if (tally.failed() > 0) {
            int unnamed = tally.failed() - tally.firstFailed().size();
            faults.add(tally.failed() + " of " + tests(tally.total()) + " failed: "
                    + String.join(", ", tally.firstFailed()) + (unnamed > 0 ? " and " + unnamed + " more" : ""));
        }
        tally.unreadable().ifPresent(why -> faults.add("a test report cannot be read: " + why));
        for (int index = 0; index < patterns.size(); index++) {
            String pattern = "'" + patterns.get(index) + "'";
            switch (matches.get(index)) {
                case MISSING -> faults.add("no test report matches " + pattern);
                case STALE -> faults.add("the test reports that match " + pattern + " were there before the job");
                case FOUND -> {}
            }
        }
        if (faults.isEmpty() && tally.passed() == 0) {
            faults.add("no test ran: the reports hold " + tests(tally.total())
                    + (tally.skipped() > 0 ? ", all skipped" : ""));
        }
        return faults;
    }

    private static String tests(int count) {
        return count + (count == 1 ? " test" : " tests");
    }

    /** No report says which step wrote it, so the last test step stands for it. */
    private static Verdict failed(Work work, String reason) {
        List<Step> steps = work.steps();
        Integer step = IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).kind() == StepKind.TEST
                        && steps.get(index).when() == When.SUCCESS)
                .boxed()
                .reduce((earlier, later) -> later)
                .orElse(null);
        return new Verdict(CellState.FAILED, reason, false, StepKind.TEST, step);
    }
}
