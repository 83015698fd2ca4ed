package dev.sluice.pipeline.job;

import dev.sluice.yaml.Fields;

/** The right word for keys that people bring from GitHub Actions. */
public final class KeyHabits {
    private static final String NOT_HERE = "is not a key here; ";

    private KeyHabits() {}

    public static void refuseInFile(Fields file) {
        file.refuse("permissions", NOT_HERE + "jobs get no GitHub token");
        file.refuse("defaults", NOT_HERE + "share keys with a YAML anchor and <<");
        file.refuse("run-name", NOT_HERE + "write name");
    }

    /** Returns whether the job has one, and so has a reason to lack a matrix. */
    static boolean refuseStrategy(Fields job) {
        return job.refuse("strategy", NOT_HERE + "write matrix, max-parallel and fail-fast directly in the job");
    }

    /** Returns whether the job calls a workflow, and so has a reason to lack steps. */
    static boolean refuseInJob(Fields job) {
        job.refuse("continue-on-error", NOT_HERE + "write gate: none");
        job.refuse("outputs", NOT_HERE + "each KEY=value line written to $SLUICE_OUTPUT is an output of the job");
        job.refuse("concurrency", NOT_HERE + "it belongs to the whole pipeline");
        job.refuse("environment", NOT_HERE + "for variables write env, and for a reviewer approval");
        return refuseInStep(job);
    }

    /** Returns whether the step calls an action, and so has a reason to lack run. */
    static boolean refuseInStep(Fields step) {
        step.refuse("with", NOT_HERE + "pass values to a script with env");
        step.refuse("timeout-minutes", NOT_HERE + "write timeout, such as timeout: 30m");
        step.refuse("shell", NOT_HERE + "scripts run in bash -eo pipefail");
        step.refuse("id", NOT_HERE + "pass values to later steps through $SLUICE_ENV");
        return step.refuse(
                "uses",
                NOT_HERE + "there are no actions: the commit is checked out already, and a step is a script under run");
    }
}
