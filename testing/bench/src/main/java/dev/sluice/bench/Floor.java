package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** What the work costs with no CI server: on an open SSH connection, git fetches and checks out, and sbatch is called. */
final class Floor {
    private static final int RUNS = 15;

    private Floor() {}

    static void measure(LabCluster cluster) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder(
                        "ssh", "-F", cluster.sshConfig().toString(), cluster.name(), "bash -s " + RUNS)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (InputStream script = requireNonNull(Floor.class.getResourceAsStream("floor.sh"));
                OutputStream in = shell.getOutputStream()) {
            script.transferTo(in);
        }
        List<String[]> rows = shell.inputReader(UTF_8)
                .lines()
                .map(line -> line.split(" ", -1))
                .toList();
        if (shell.waitFor() != 0) {
            throw new IllegalStateException("floor.sh failed");
        }
        Figures.heading("The floor, with no CI server");
        List<String> columns = List.of(
                "git fetch of the new commit",
                "git checkout over the last one",
                "sbatch, until it returns",
                "git checkout in a new folder");
        for (int column = 0; column < columns.size(); column++) {
            int index = column;
            Figures.print(
                    columns.get(column), Samples.of(rows, row -> Duration.ofNanos(1_000 * Long.parseLong(row[index]))));
        }
    }
}
