package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Clusters behind the lab's real sshd and the real helpers, whose Slurm commands are simulated-slurm.sh. */
record SimulatedClusters(LabCluster lab, int count) {
    List<String> names() {
        return IntStream.range(0, count)
                .mapToObj(number -> "simulated" + number)
                .toList();
    }

    /** Sets them up, and returns their entries in sluice.yml. */
    String install(int maxSubmitted) throws IOException {
        Path home = lab.home().resolve("simulated");
        lab.asUser("rm -rf %1$s && mkdir %1$s && cd %1$s && for name in %2$s; do mkdir $name && : >$name/rows; done"
                .formatted(home, String.join(" ", names())));
        for (String command : List.of("sbatch", "squeue", "scancel")) {
            Stamps.installScript("simulated-slurm.sh", home.resolve(command));
        }
        return names().stream()
                .map(name -> """
                  %1$s:
                    ssh: %2$s
                    root: %3$s/%1$s/sluice
                    max-submitted: %4$d
                    setup: 'PATH=%3$s:$PATH; export SIMULATED=%3$s/%1$s'
                """.formatted(name, lab.sshYaml(), home, maxSubmitted))
                .collect(Collectors.joining());
    }

    /** A pipeline of so many cells with one step. */
    static String matrix(String cluster, int cells, String workspace, String step) {
        return "on: manual\njobs: {work: {runs-on: %s, workspace: %s, matrix: {n: %s}, steps: [{run: '%s'}]}}"
                .formatted(cluster, workspace, IntStream.range(0, cells).boxed().toList(), step);
    }
}
