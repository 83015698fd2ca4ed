package dev.sluice.scheduler;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the tests of secrets, setup and containers need in sluice.yml. */
final class JobLab {
    /** Where testing/run installs it. */
    static final Path APPTAINER = Path.of("/var/tmp/sluice-apptainer-" + System.getProperty("user.name"), "bin");

    private JobLab() {}

    /** A last cluster, and then the repositories. */
    static String yaml(LabCluster lab) throws IOException {
        Files.writeString(secretFile(lab), "unused");
        return lab.yaml("boxed", "slurm")
                + """
                  env: {SITE: lab, APPTAINER_CONFIGDIR: %s/.apptainer}
                  setup: PATH=%s:$PATH
                  container: {runtime: apptainer, mounts: ["%s/data:/data:ro"], options: [--no-home]}
                  """.formatted(lab.home(), APPTAINER, lab.home()).indent(4)
                + """
                  repositories:
                    acme/rocket: {clusters: [beta], secrets: {TOKEN: {file: %s}}}
                  """.formatted(secretFile(lab));
    }

    static Path secretFile(LabCluster lab) {
        return lab.lab().resolve("job-secret");
    }

    static boolean expectsApptainer() {
        return SlurmLab.isExpected()
                && ("true".equals(System.getenv("CI")) || Files.isExecutable(APPTAINER.resolve("apptainer")));
    }
}
