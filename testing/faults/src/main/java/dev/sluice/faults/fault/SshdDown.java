package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Shell;
import java.io.IOException;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Random;

record SshdDown() implements Fault {
    @Override
    public Target target() {
        return Target.CLUSTER;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        ProcessHandle sshd = scene.rig.daemon(Fault.oneOf(random, scene.rig.clusters), "sshd");
        List<ProcessHandle> connections = SshCut.connections(sshd);
        Shell.kill(sshd);
        connections.forEach(ProcessHandle::destroyForcibly);
        Thread.sleep(Fault.seconds(random, 3, 12).toMillis());
        scene.rig.reviveLab();
    }
}
