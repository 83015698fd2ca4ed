package dev.sluice.scheduler.job;

import dev.sluice.cluster.HelperScript;
import dev.sluice.events.AttemptId;
import dev.sluice.settings.ClusterSettings;
import java.time.Duration;

/**
 * The scheduler's place on one cluster: a folder for each attempt.
 *
 * @param path holds the installation's id
 */
public record JobFolders(String path) {
    /** Longer than Slurm's own commands wait for a frozen controller. */
    public static final Duration CALL_TIME = Duration.ofMinutes(2);

    public static JobFolders of(ClusterSettings cluster, String installation) {
        return new JobFolders(cluster.root() + "/attempts-" + installation);
    }

    /** The verbs that work on these folders, followed by more. */
    public HelperScript script(HelperScript more) {
        return new HelperScript(String.join(
                "\n",
                constant("ATTEMPTS", path),
                constant("JOB_SCRIPT", jobScript()),
                HelperScript.resource(JobFolders.class, "folders.sh"),
                more.verbs()));
    }

    public String folder(AttemptId attempt) {
        return path + "/" + attempt;
    }

    private static String jobScript() {
        return "#!/usr/bin/env bash\n"
                + HelperScript.of(
                                JobFolders.class,
                                "job-processes.sh",
                                "job-clocks.sh",
                                "job-files.sh",
                                "job-steps.sh",
                                "job.sh")
                        .verbs();
    }

    private static String constant(String name, String value) {
        return "readonly " + name + "='" + value.replace("'", "'\\''") + "'";
    }
}
