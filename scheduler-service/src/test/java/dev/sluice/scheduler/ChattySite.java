package dev.sluice.scheduler;

import dev.sluice.cluster.HelperScript;
import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The lab's alpha behind site-wrapper.sh, as three clusters: alpha, narrow with two places, and resting. */
final class ChattySite {
    private ChattySite() {}

    /** Returns the entries for sluice.yml. */
    static String install(LabCluster lab) throws IOException {
        Path bin = Files.createDirectories(lab.home().resolve("bin"));
        for (String command : List.of("sbatch", "squeue", "scancel")) {
            Files.writeString(bin.resolve(command), HelperScript.resource(ChattySite.class, "site-wrapper.sh"));
            Files.setPosixFilePermissions(bin.resolve(command), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Files.writeString(lab.home().resolve("squeue.sed"), "");
        Files.writeString(lab.home().resolve(".bashrc"), """
                export PATH=%s:$PATH SBATCH_ARRAY_INX=1-3 SQUEUE_STATES=RUNNING SLURM_TIME_FORMAT=relative
                export SLURM_JOB_ID=77 SLURM_MEM_PER_CPU=999999
                """.formatted(bin), StandardOpenOption.APPEND);
        return lab.yaml() + entry(lab, "narrow", "max-submitted: 2") + entry(lab, "resting", "paused: true");
    }

    private static String entry(LabCluster lab, String name, String setting) {
        return lab.yaml(name, "slurm").replace(lab.root().toString(), lab.root() + "-" + name) + setting.indent(4);
    }
}
