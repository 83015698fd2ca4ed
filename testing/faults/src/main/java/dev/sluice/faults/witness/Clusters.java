package dev.sluice.faults.witness;

import dev.sluice.faults.check.Evidence;
import dev.sluice.faults.check.Evidence.Job;
import dev.sluice.faults.rig.LabProcess;
import dev.sluice.faults.rig.Rig;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Looks at Slurm, and at the clusters' processes and disks. It also gives Sluice's login some work that is not Sluice's. */
final class Clusters {
    /** As another installation would name its own. */
    private static final String OTHER = "sluice-0123456789ab-7k2m9q4xw1ab-0-1";

    private static final String OTHERS_FILE = "attempts-0123456789ab/7k2m9q4xw1ab-0-1/claim";

    private final Rig rig;
    private final List<Job> bystanders;

    Clusters(Rig rig) {
        this.rig = rig;
        for (LabCluster cluster : rig.clusters) {
            // On nodes that no fault kills.
            String sbatch = "sbatch --job-name=" + OTHER + " --output=/dev/null --wrap 'sleep 14000' "
                    + (cluster.name().equals("alpha") ? "--reservation=ci_resv" : "--partition=wide");
            cluster.asUser("%1$s && %1$s --hold && install -D /dev/null %2$s"
                    .formatted(sbatch, cluster.root().resolve(OTHERS_FILE)));
        }
        bystanders = Await.until(
                "the bystanders run",
                this::queue,
                jobs -> jobs.stream()
                                .filter(job -> job.state().equals("RUNNING"))
                                .count()
                        == rig.clusters.size());
    }

    Evidence.Slurm slurm() {
        return new Evidence.Slurm(
                queue(), jobs(rig.clusters.get(0), "sacct", "-anXPD", "--format=JobID,JobName,State"), bystanders);
    }

    private List<Job> queue() {
        return rig.clusters.stream()
                .flatMap(cluster -> jobs(cluster, "squeue", "-ah", "--format=%i|%j|%T").stream())
                .toList();
    }

    private static List<Job> jobs(LabCluster cluster, String... command) {
        return cluster.asAdmin(command)
                .lines()
                .map(line -> line.split("\\|", -1))
                .map(fields -> new Job(cluster.name(), fields[0], fields[1], fields[2]))
                .toList();
    }

    /** @param helpersToo for when Sluice has stopped */
    List<String> processes(boolean helpersToo) {
        return rig.clusters.stream()
                .flatMap(cluster -> LabProcess.of(cluster).stream())
                .filter(process -> process.variable("SLURM_JOB_NAME")
                        .map(name -> !name.equals(OTHER))
                        .orElse(helpersToo && process.variable("SSH_CONNECTION").isPresent()))
                .map(process -> "process " + process.handle().pid() + ": " + LabProcess.commandLine(process.handle()))
                .toList();
    }

    /** Workspaces, and attempts' folders with their secret files. */
    List<String> files() throws IOException {
        List<String> left = new ArrayList<>();
        for (LabCluster cluster : rig.clusters) {
            for (Path part : list(cluster.root())) {
                String name = part.getFileName().toString();
                if (name.startsWith("source-")) {
                    list(part.resolve("workspaces")).forEach(path -> left.add(path.toString()));
                } else if (name.startsWith("attempts-") && !OTHERS_FILE.startsWith(name)) {
                    // These two belong to the login's helper, and to no attempt.
                    list(part).stream()
                            .filter(path -> !path.endsWith("bells") && !path.endsWith("watcher-" + cluster.name()))
                            .forEach(path -> left.add(path.toString()));
                }
            }
        }
        return left;
    }

    List<String> missing() {
        return rig.clusters.stream()
                .map(cluster -> cluster.root().resolve(OTHERS_FILE))
                .filter(Files::notExists)
                .map(Path::toString)
                .toList();
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }
}
