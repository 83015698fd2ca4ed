package dev.sluice.slurm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The submission of one attempt: the job's own options, and those that Sluice owns.
 *
 * @param folder the attempt's, which holds its script and takes its log
 */
public record SbatchCall(SlurmOptions options, Duration timeLimit, String jobName, String folder) {
    /** All that follows the word sbatch. */
    public List<String> arguments() {
        return arguments(folder, literal(folder), List.of(folder + "/job.sh", folder));
    }

    /** For one task a cell. A task's folder lies in the parent, and is named by its cell between two fixed parts. */
    public List<String> arrayArguments(List<Integer> cells, String parent, String before, String after) {
        String indexes = cells.stream().map(String::valueOf).collect(Collectors.joining(","));
        String stem = parent + "/" + before;
        return arguments(
                parent,
                literal(stem) + "%a" + literal(after),
                List.of("--array=" + indexes, folder + "/array.sh", stem, after));
    }

    private List<String> arguments(String directory, String logFolder, List<String> last) {
        List<String> arguments = new ArrayList<>(List.of(
                "--parsable",
                "--no-requeue",
                "--chdir=" + directory,
                "--open-mode=append",
                "--output=" + logFolder + "/log"));
        arguments.addAll(options.arguments());
        arguments.addAll(List.of("--job-name=" + jobName, "--time=" + SlurmTime.format(timeLimit)));
        arguments.addAll(last);
        return arguments;
    }

    private static String literal(String path) {
        return path.replace("%", "%%");
    }
}
