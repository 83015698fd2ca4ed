package dev.sluice.scheduler.job;

import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Work;
import dev.sluice.scheduler.container.ContainerCalls;
import dev.sluice.scheduler.log.LogCap;
import dev.sluice.scheduler.secrets.Mask;
import dev.sluice.scheduler.secrets.Secrets;
import dev.sluice.settings.ClusterSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The scheduler's place on one cluster: a folder for each attempt, and what goes into it.
 *
 * @param path holds the installation's id
 */
public record JobFolders(String path, ClusterSettings cluster, Secrets secrets, LogCap cap) {
    /** Longer than Slurm's own commands wait for a frozen controller. */
    public static final Duration CALL_TIME = Duration.ofMinutes(2);

    private static final String JOB_SCRIPT = "#!/usr/bin/env bash\n"
            + shell(
                    "signaller.sh",
                    "job-processes.sh",
                    "job-clocks.sh",
                    "job-files.sh",
                    "job-log.sh",
                    "job-container.sh",
                    "job-steps.sh",
                    "job-nodes.sh",
                    "matching.sh",
                    "job-reports.sh",
                    "job.sh");
    private static final String TASK = shell("signaller.sh", "task.sh");
    private static final String INSIDE = shell("inside.sh");
    private static final String SETUP = shell("setup.sh");

    public static JobFolders of(ClusterSettings cluster, String installation, Secrets secrets) {
        return new JobFolders(cluster.root() + "/attempts-" + installation, cluster, secrets, LogCap.STANDARD);
    }

    /** The verbs that work on these folders, followed by more. */
    public HelperScript script(HelperScript more) {
        return new HelperScript(String.join(
                "\n",
                "readonly ATTEMPTS=" + quoted(path),
                "readonly LOGIN=" + quoted(cluster.name()),
                "readonly JOB_SCRIPT=" + quoted(JOB_SCRIPT),
                shell("folders.sh", "sealed.sh", "reports.sh"),
                more.verbs()));
    }

    public String folder(AttemptId attempt) {
        return path + "/" + attempt;
    }

    /** The arguments of {@code stage} in folders.sh, after the folder. They hold the job's secrets. */
    List<String> contents(Job job) throws Unrunnable {
        String folder = folder(job.attempt());
        List<String> words = new ArrayList<>();
        Plan.addList(words, Plan.words(job, folder, cap, cluster.env(), ContainerCalls.of(job, folder, cluster)));
        files(job).forEach((name, text) -> words.addAll(List.of(name, text)));
        return words;
    }

    /** For what the job wrote. It costs a round trip only if the job has secrets. */
    public Mask mask(Helper helper, Job job) {
        if (Secrets.namesFor(job).isEmpty()) {
            return Mask.NONE;
        }
        Reply reply = helper.call("sealed", List.of(job.attempt().toString()), CALL_TIME);
        return secrets.unseal(
                job.attempt(), VerbFailure.unlessSucceeded("sealed", reply).stdout());
    }

    private Map<String, String> files(Job job) throws Unrunnable {
        Work work = job.spec().work();
        Map<String, String> files = new LinkedHashMap<>();
        for (int index = 0; index < work.steps().size(); index++) {
            files.put("step-" + index + ".sh", work.steps().get(index).run());
        }
        if (work.steps().stream().anyMatch(step -> step.srun() != null)) {
            files.put("task.sh", TASK);
        }
        if (work.container() != null) {
            files.put("inside.sh", INSIDE);
        }
        if (!cluster.setup().isEmpty() || !cluster.env().isEmpty()) {
            files.put("setup.sh", SETUP);
            files.put(
                    "cluster.sh",
                    (cluster.env().isEmpty() ? "" : "export " + quoted(cluster.env()) + "\n") + cluster.setup());
        }
        Map<String, String> values = secrets.read(job);
        if (!values.isEmpty()) {
            files.put("sealed", secrets.seal(job.attempt(), values.values()));
            files.put("secrets", "secrets=(" + quoted(values) + ")");
        }
        return files;
    }

    private static String shell(String... resources) {
        return HelperScript.of(JobFolders.class, resources).verbs();
    }

    private static String quoted(Map<String, String> variables) {
        return Plan.variables(variables).stream().map(JobFolders::quoted).collect(Collectors.joining(" "));
    }

    public static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
