package dev.sluice.faults.check;

import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.PostedComment;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that the checker knows.
 *
 * @param checks each state that a check has had, oldest first
 * @param comments the App's, as they are now
 * @param logs of every attempt
 * @param places texts in which the secret must not be
 */
public record Evidence(
        List<Proposal> proposals,
        List<Execution> executions,
        List<Check> checks,
        List<PostedComment> comments,
        List<Log> logs,
        Slurm slurm,
        Leftovers leftovers,
        Harm harm,
        List<Letter> deadLetters,
        String secret,
        List<Place> places) {
    public record Log(String attempt, String text, boolean complete) {}

    /**
     * @param queue the jobs that are pending or hold nodes
     * @param bystanders someone else's jobs, as they stood at the start
     */
    public record Slurm(List<Job> queue, List<Job> accounting, List<Job> bystanders) {}

    public record Job(String cluster, String id, String name, String state) {}

    /** @param missing someone else's files that are gone */
    public record Leftovers(List<String> processes, List<String> files, List<String> leases, List<String> missing) {}

    /**
     * What the faults did that may rightly change a verdict, or make a dead letter.
     *
     * @param cancelledRuns those with a job that someone else cancelled
     * @param fullDisks when a cluster's disk was full
     * @param undecodable the keys of such records
     */
    public record Harm(Set<String> cancelledRuns, List<Span> fullDisks, Set<String> undecodable) {}

    public record Span(Instant from, Instant to) {
        boolean overlaps(Span other) {
            return from.isBefore(other.to) && other.from.isBefore(to);
        }
    }

    public record Letter(String key, String reason) {}

    public record Place(String name, String text) {}

    List<Execution> executionsOf(Proposal proposal) {
        return executions.stream()
                .filter(execution -> execution.sha().equals(proposal.sha()))
                .toList();
    }

    List<Check> checkWritesOf(Proposal proposal) {
        return checks.stream()
                .filter(check -> check.sha().equals(proposal.sha()))
                .toList();
    }

    /** Each check in its last state. */
    Collection<Check> checksOf(Proposal proposal) {
        Map<Long, Check> last = new TreeMap<>();
        checkWritesOf(proposal).forEach(check -> last.put(check.id(), check));
        return last.values();
    }
}
