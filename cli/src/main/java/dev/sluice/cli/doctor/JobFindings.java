package dev.sluice.cli.doctor;

import dev.sluice.settings.ClusterSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges what became of the tiny job. */
final class JobFindings {
    /** The wait statuses of tiny-job.sh's exits 71 and 72. */
    private static final String ROOT_UNSEEN = String.valueOf(71 << 8);

    private static final String ROOT_READ_ONLY = String.valueOf(72 << 8);
    private static final int TIMED_OUT = 124;
    private static final Set<String> BROKEN = Set.of(
            "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY");
    private static final String SHARED = "shared root";

    private JobFindings() {}

    /** The job as squeue shows it. All is empty if squeue does not. */
    record Queued(String state, String waitStatus, String nodes, String reason) {
        static Queued parse(String line) {
            List<String> fields =
                    Stream.of(line.split("\\|", 4)).map(String::strip).toList();
            return fields.size() == 4
                    ? new Queued(fields.get(0), fields.get(1), fields.get(2), fields.get(3))
                    : new Queued("", "", "", "");
        }

        boolean isPending() {
            return state.equals("PENDING");
        }
    }

    static String key(ClusterSettings login, String name) {
        return "clusters." + ClusterSettings.clusterOf(login.name()) + "." + name;
    }

    static Finding ofRefusal(ClusterSettings login, int status, String words, List<String> partitions) {
        String lower = words.toLowerCase(Locale.ROOT);
        if (status == TIMED_OUT || lower.contains("unable to contact") || lower.contains("timed out")) {
            return Finding.unknown(
                    "slurm",
                    "the controller does not answer. " + words,
                    "Try again when scontrol ping says that it is up.");
        }
        if (lower.contains("invalid account")) {
            return Finding.failed(
                    "account",
                    words,
                    "Set " + key(login, "slurm.account")
                            + " to one that this user has in the partition. They are listed by:",
                    "  sacctmgr show associations user=$USER format=account,partition");
        }
        if (lower.contains("partition")) {
            return Finding.failed(
                    "partition",
                    words,
                    "Set " + key(login, "slurm.partition") + " to one that this user may use"
                            + (partitions.isEmpty() ? "." : ". The cluster has: " + String.join(", ", partitions)));
        }
        return Finding.failed(
                "slurm",
                words,
                "Mend the defaults in " + key(login, "slurm") + ", or add what this site asks of every job.");
    }

    /** Empty while it is worth waiting. */
    static Optional<Finding> withoutResult(ClusterSettings login, Queued job, boolean late, Duration patience) {
        String otherRoot =
                "Choose a root on a disk that login and compute nodes both mount, writable, at the same path.";
        if (job.waitStatus().equals(ROOT_UNSEEN) || job.waitStatus().equals(ROOT_READ_ONLY)) {
            String verb = job.waitStatus().equals(ROOT_UNSEEN) ? " cannot see " : " cannot write in ";
            return Optional.of(
                    Finding.failed(SHARED, "the compute node " + job.nodes() + verb + login.root(), otherRoot));
        }
        if (job.isPending() && job.reason().startsWith("Partition")) {
            return Optional.of(Finding.failed(
                    "partition",
                    "it will not start the job (" + job.reason() + ")",
                    "Choose a partition that is up, and defaults within its limits, in " + key(login, "slurm")));
        }
        if (BROKEN.contains(job.state())) {
            return Optional.of(Finding.unknown(
                    "job",
                    "it ended as " + job.state() + " (" + job.reason() + ") on " + job.nodes() + ", with no result",
                    "Try again. If it recurs, ask the admins what slurmd logged."));
        }
        if (!late) {
            return Optional.empty();
        }
        if (job.state().equals("COMPLETED")) {
            return Optional.of(Finding.failed(
                    SHARED,
                    "what " + job.nodes() + " wrote in " + login.root() + " does not show on the login node",
                    otherRoot));
        }
        String fate = job.isPending()
                ? "it did not start within " + patience.toSeconds() + " s (" + job.reason() + ")"
                : "it gave no result in time";
        return Optional.of(Finding.unknown(
                "job",
                fate + ", so it is not known whether compute nodes see the root",
                "Try again with a longer --wait, or when the cluster is less busy."));
    }

    /** @param result lines with the node's name, the stage that tiny-job.sh reached, and what that stage printed */
    static List<Finding> ofResult(ClusterSettings login, String result) {
        String[] parts = (result + "\n\n").split("\n", 3);
        String node = parts[0];
        String output = parts[2].strip();
        List<Finding> findings = new ArrayList<>(List.of(
                login.type() == ClusterSettings.Type.HOST
                        ? Finding.ok("job", "it starts on " + node)
                        : Finding.ok(SHARED, "the compute node " + node + " reads and writes it")));
        String fault = "on " + node + ": " + output;
        switch (parts[1]) {
            case "done" -> login.container().ifPresent(container -> findings.add(Finding.ok("container", output)));
            case "tools" ->
                findings.add(Finding.failed(
                        "tools", fault, "Install it there, or put it on the PATH in " + key(login, "setup")));
            case "container" ->
                findings.add(Finding.failed(
                        "container",
                        fault,
                        "Make the runtime work for this user, perhaps in " + key(login, "setup") + ", or change "
                                + key(login, "container.runtime")));
            default ->
                findings.add(Finding.failed(
                        "setup",
                        "its lines fail or take over 30 s " + fault,
                        "Mend " + key(login, "setup") + ". Every job runs it again, on its first node."));
        }
        return findings;
    }
}
