package dev.sluice.faults.fault;

import java.io.IOException;
import java.lang.annotation.Target;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Breaks a cluster's connections, if possible while sbatch, git or tar is at work behind one. */
record SshCut() implements Fault {
    private static final Pattern AT_WORK = Pattern.compile(".*/(sbatch|git|tar)");

    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        ProcessHandle sshd = scene.rig.daemon(Fault.oneOf(random, scene.rig.clusters), "sshd");
        List<ProcessHandle> connections = connections(sshd);
        Instant latest = Instant.now().plusSeconds(4);
        while (Instant.now().isBefore(latest)
                && sshd.descendants()
                        .noneMatch(process -> AT_WORK.matcher(command(process)).matches())) {
            Thread.sleep(5);
        }
        connections.forEach(ProcessHandle::destroyForcibly);
    }

    static List<ProcessHandle> connections(ProcessHandle sshd) {
        return sshd.descendants()
                .filter(process -> command(process).contains("sshd"))
                .toList();
    }

    private static String command(ProcessHandle process) {
        return process.info().command().orElse("");
    }
}
