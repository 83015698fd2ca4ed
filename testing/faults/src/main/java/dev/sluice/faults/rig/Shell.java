package dev.sluice.faults.rig;

import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.time.Duration;

public final class Shell {
    private Shell() {}

    /** Throws, with what it printed, if it fails. */
    public static void run(String... command) throws IOException {
        Sshd.run(command);
    }

    /** With STOP, and then CONT. */
    public static void freeze(ProcessHandle process, Duration time) throws IOException, InterruptedException {
        run("kill", "-STOP", String.valueOf(process.pid()));
        try {
            Thread.sleep(time.toMillis());
        } finally {
            if (process.isAlive()) {
                run("kill", "-CONT", String.valueOf(process.pid()));
            }
        }
    }

    /** With KILL. It returns once the process has let go of its files and ports. */
    public static void kill(ProcessHandle process) {
        process.destroyForcibly();
        Await.until(
                "process " + process.pid() + " has ended",
                () -> !process.isAlive() || process.info().commandLine().isEmpty());
    }
}
