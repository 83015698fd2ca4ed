package dev.sluice.faults.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.faults.check.Evidence.Job;
import dev.sluice.faults.check.Evidence.Letter;
import dev.sluice.faults.check.Evidence.Log;
import dev.sluice.faults.check.Evidence.Place;
import dev.sluice.faults.check.Evidence.Span;
import dev.sluice.faults.check.Execution.End;
import dev.sluice.faults.check.Proposal.Fate;
import dev.sluice.faults.check.Proposal.Script;
import dev.sluice.faults.check.Violation.Rule;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.PostedComment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Each test spoils one thing in the evidence of a faultless run. */
class CheckerTest {
    private static final String SHA = "a".repeat(40);
    private static final String SECRET = "planted";
    private static final Job BYSTANDER = new Job("alpha", "1", "other", "RUNNING");

    private final List<Proposal> proposals = listOf(proposal(1, SHA, Script.PASSES, Fate.LEFT_ALONE));
    private final List<Execution> executions = listOf(execution(SHA, "run", 1, 10, End.PASSED));
    private final List<Check> checks = listOf(check(1, SHA, "success"));
    private final List<PostedComment> comments = listOf(comment(1, SHA));
    private final List<Log> logs = listOf(log("run", 1, 1, 2, 3));
    private final List<Job> queue = listOf(BYSTANDER);
    private final List<Job> accounting = new ArrayList<>();
    private final Evidence.Leftovers leftovers =
            new Evidence.Leftovers(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    private final Evidence.Harm harm = new Evidence.Harm(new HashSet<>(), new ArrayList<>(), new HashSet<>());
    private final List<Letter> letters = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();

    @Test
    void aFaultlessRunHasNoViolation() {
        assertThat(broken()).isEmpty();
    }

    @Test
    void aMissingOrUnfinishedCheckIsALostRequest() {
        checks.clear();
        assertThat(broken()).containsExactly(Rule.NO_FINAL_CHECK);
        checks.add(check(1, SHA, null));
        assertThat(broken()).containsExactly(Rule.NO_FINAL_CHECK);
    }

    @Test
    void aSupersededCommitNeedsACheckOnlyIfItRan() {
        proposals.set(0, proposal(1, SHA, Script.PASSES, Fate.SUPERSEDED));
        checks.clear();
        assertThat(broken()).containsExactly(Rule.NO_FINAL_CHECK);
        executions.clear();
        assertThat(broken()).isEmpty();
    }

    @Test
    void greenWithoutTheScriptsOwnEndIsFalseWhateverTheFaults() {
        harm.cancelledRuns().add("run");
        harm.fullDisks().add(new Span(at(0), at(100)));
        executions.set(0, execution(SHA, "run", 1, 10, End.NONE));
        assertThat(broken()).containsExactly(Rule.FALSE_GREEN);
        executions.clear();
        assertThat(broken()).containsExactly(Rule.FALSE_GREEN);
    }

    @Test
    void redNeedsAFailedScriptOrAFullDiskInTheRunsTime() {
        checks.set(0, check(1, SHA, "failure"));
        harm.fullDisks().add(new Span(at(200), at(300)));
        assertThat(broken()).containsExactly(Rule.WRONG_VERDICT);
        proposals.set(0, proposal(1, SHA, Script.FAILS, Fate.LEFT_ALONE));
        executions.set(0, execution(SHA, "run", 1, 10, End.FAILED));
        assertThat(broken()).isEmpty();
    }

    @Test
    void cancelledNeedsSomebodyWhoCancelled() {
        checks.set(0, check(1, SHA, "cancelled"));
        assertThat(broken()).containsExactly(Rule.WRONG_VERDICT);
        harm.cancelledRuns().add("run");
        assertThat(broken()).isEmpty();
    }

    @Test
    void aVerdictMustNotChange() {
        checks.add(0, check(1, SHA, "failure"));
        assertThat(broken()).containsExactly(Rule.CHANGED_VERDICT);
    }

    @Test
    void theDeadLettersAreExactlyTheUndecodableRecords() {
        harm.undecodable().add("noise");
        letters.add(new Letter("run", "the database is down"));
        assertThat(broken()).containsExactly(Rule.STRAY_DEAD_LETTER, Rule.UNREPORTED_RECORD);
        letters.set(0, new Letter("noise", "not JSON"));
        assertThat(broken()).isEmpty();
    }

    @Test
    void anAttemptMustNotRunTwice() {
        executions.add(execution(SHA, "run", 1, 50, End.PASSED));
        assertThat(broken()).containsExactly(Rule.RAN_TWICE);
    }

    @Test
    void slurmMustNotRequeueAJob() {
        accounting.add(new Job("alpha", "7", "sluice", "REQUEUED"));
        assertThat(broken()).containsExactly(Rule.RAN_TWICE);
    }

    @Test
    void aRetryMustWaitForTheAttemptBefore() {
        logs.add(log("run", 2, 1, 2, 3));
        executions.add(execution(SHA, "run", 2, 50, End.PASSED));
        assertThat(broken()).isEmpty();
        executions.set(1, execution(SHA, "run", 2, 12, End.PASSED));
        assertThat(broken()).containsExactly(Rule.ATTEMPTS_OVERLAP);
    }

    @Test
    void theRunsOfAGroupMustTakeTurns() {
        String other = "b".repeat(40);
        proposals.add(proposal(2, other, Script.PASSES, Fate.LEFT_ALONE));
        checks.add(check(2, other, "success"));
        comments.add(comment(2, other));
        logs.add(log("next", 1, 1, 2, 3));
        executions.add(execution(other, "next", 1, 50, End.PASSED));
        assertThat(broken()).isEmpty();
        executions.set(1, execution(other, "next", 1, 12, End.PASSED));
        assertThat(broken()).containsExactly(Rule.GROUP_OVERLAPS);
    }

    @Test
    void noJobProcessFileOrLeaseMayStay() {
        queue.add(new Job("alpha", "7", "sluice", "PENDING"));
        leftovers.processes().add("sleep");
        leftovers.files().add("secrets");
        leftovers.leases().add("sdk");
        assertThat(broken()).hasSize(4).containsOnly(Rule.LEFT_BEHIND);
    }

    @Test
    void somebodyElsesJobAndFileMustStay() {
        queue.clear();
        leftovers.missing().add("claim");
        assertThat(broken()).containsExactly(Rule.BYSTANDER_TOUCHED, Rule.BYSTANDER_TOUCHED);
    }

    @Test
    void theSecretIsFoundAsTextAndInHex() {
        logs.add(new Log("other", "token " + SECRET, true));
        places.add(new Place("a database", "\\x" + HexFormat.of().formatHex(SECRET.getBytes(UTF_8))));
        assertThat(broken()).containsExactly(Rule.SECRET_LEAKED, Rule.SECRET_LEAKED);
    }

    @Test
    void aCheckOrCommentMustNotComeTwice() {
        checks.add(check(2, SHA, "success"));
        comments.add(comment(1, SHA));
        assertThat(broken()).containsExactly(Rule.DUPLICATE_CHECK, Rule.DUPLICATE_COMMENT);
    }

    @Test
    void theCommentMustBeAboutTheHead() {
        comments.set(0, comment(1, "b".repeat(40)));
        assertThat(broken()).containsExactly(Rule.NO_FINAL_COMMENT);
    }

    @Test
    void aLogMustHaveEachLineOnceAndInOrder() {
        for (Log damaged : List.of(log("run", 1, 1, 3), log("run", 1, 1, 3, 2), log("run", 1, 1, 2, 2, 3))) {
            logs.set(0, damaged);
            assertThat(broken()).containsExactly(Rule.LOG_DAMAGED);
        }
    }

    @Test
    void aLogMustReachItsEndAndBeClosed() {
        logs.set(0, new Log("run-0-1", log("run", 1, 1, 2).text(), false));
        assertThat(broken()).containsExactly(Rule.LOG_INCOMPLETE, Rule.LOG_INCOMPLETE);
    }

    @Test
    void marksOfTwoProcessesAreTwoExecutionsAndAHalfWrittenOneIsLeftOut() {
        String marks = """
                run\tunit/0\t1\talpha\t7\t100\t10000000\t0\tstart
                run\tunit/0\t1\talpha\t7\t200\t11000000\t0\tstart
                run\tunit/0\t1\talpha\t7\t100\t15000000\t3\tpassed
                run\tunit/0\t1\talp""";
        assertThat(Marks.parse(SHA, marks)).hasSize(2).startsWith(execution(SHA, "run", 1, 10, End.PASSED));
    }

    private List<Rule> broken() {
        return Checker.violations(new Evidence(
                        proposals,
                        executions,
                        checks,
                        comments,
                        logs,
                        new Evidence.Slurm(queue, accounting, List.of(BYSTANDER)),
                        leftovers,
                        harm,
                        letters,
                        SECRET,
                        places))
                .stream()
                .map(Violation::rule)
                .toList();
    }

    private static Proposal proposal(int number, String sha, Script script, Fate fate) {
        return new Proposal(number, sha, script, Set.of("unit/0"), Optional.of("group"), fate, at(0));
    }

    private static Execution execution(String sha, String run, int attempt, int start, End end) {
        return new Execution(sha, run, "unit/0", attempt, "alpha", "7", at(start), at(start + 5), 3, end);
    }

    private static Check check(long id, String sha, @Nullable String conclusion) {
        return new Check(
                id,
                "ci",
                sha,
                "run",
                conclusion == null ? "in_progress" : "completed",
                conclusion,
                null,
                "",
                "",
                List.of(),
                List.of(),
                at(100));
    }

    private static PostedComment comment(int number, String sha) {
        return new PostedComment(number, number, "sluice[bot]", "<!-- sluice pipeline=ci --> " + sha, at(100));
    }

    private static Log log(String run, int attempt, int... lines) {
        return new Log(
                run + "-0-" + attempt,
                Arrays.stream(lines)
                        .mapToObj(line -> run + "/unit/0/" + attempt + " line " + line + "\n")
                        .collect(Collectors.joining()),
                true);
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }

    private static <T> List<T> listOf(T first) {
        return new ArrayList<>(List.of(first));
    }
}
