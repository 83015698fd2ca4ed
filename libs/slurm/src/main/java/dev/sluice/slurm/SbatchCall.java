package dev.sluice.slurm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The submission of one attempt: the job's own options, and those that Sluice owns.
 *
 * @param folder the attempt's, which holds its script and takes its log
 */
public record SbatchCall(SlurmOptions options, Duration timeLimit, String jobName, String folder) {
    /** All that follows the word sbatch. */
    public List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(
                "--parsable",
                "--no-requeue",
                "--chdir=" + folder,
                "--open-mode=append",
                "--output=" + folder.replace("%", "%%") + "/log"));
        arguments.addAll(options.arguments());
        arguments.addAll(
                List.of("--job-name=" + jobName, "--time=" + SlurmTime.format(timeLimit), folder + "/job.sh", folder));
        return arguments;
    }
}
