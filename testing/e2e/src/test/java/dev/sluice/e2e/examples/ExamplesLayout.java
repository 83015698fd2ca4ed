package dev.sluice.e2e.examples;

import dev.sluice.e2e.site.Site;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The lines of sluice.yml that the examples' READMEs ask for, on the lab. */
final class ExamplesLayout implements Site.Layout {
    static final String CREDIT = "Computing time was given by the Campus Computing Centre.";

    /** Where testing/run installs it. */
    static final Path APPTAINER = Path.of("/var/tmp/sluice-apptainer-" + System.getProperty("user.name"), "bin");

    /** Has rocm, and image for apptainer. */
    static Path furnished(LabCluster alpha) {
        return alpha.home().resolve("examples");
    }

    @Override
    public String yaml(SlurmLab lab, DownloadSite downloads, Path folder) throws IOException {
        LabCluster alpha = lab.alpha();
        LabCluster beta = lab.beta();
        Path script = Files.copy(
                Checkout.resolve("testing/e2e/src/test/resources/dev/sluice/e2e/examples/furnish.sh"),
                alpha.home().resolve("furnish.sh"));
        alpha.asUser("bash " + script + " " + APPTAINER);
        Path loopback = beta.lab().resolve("loopback.so");
        beta.asAdmin(
                "cc",
                "-shared",
                "-fPIC",
                "-o",
                loopback.toString(),
                Checkout.resolve("testing/loopback.c").toString());
        String repositories = """
                repositories:
                  rccl-cluster/*: {clusters: [north, south], download-from: ["%s"]}
                  ainic/*: {clusters: [south]}
                  rccl-multinode/*: {clusters: [workshop, north]}
                  abacus/*: {clusters: [campus], pipelines-from: default-branch}
                  nixl/*: {clusters: [h100, dgx]}
                clusters:
                  workshop: {type: host, root: %s, labels: [builder], slots: 2}
                """.formatted(downloads.url("/rocm/"), folder.resolve("workshop"));
        // The nodes share one machine, so MPI's ranks talk over loopback, and wait without spinning.
        String north = beta.yaml("north", "slurm") + """
                labels: [infiniband, gfx942, gfx950]
                slurm: {partition: wide}
                env:
                  LD_PRELOAD: %s
                  OMPI_MCA_pml: ob1
                  OMPI_MCA_btl: self,tcp
                  OMPI_MCA_btl_tcp_if_include: lo
                  OMPI_MCA_mpi_yield_when_idle: 1
                """.formatted(loopback).indent(4);
        String south = alpha.yaml("south", "slurm") + """
                labels: [ainic]
                slurm: {partition: gpu, reservation: ci_resv}
                """.indent(4);
        String campus = beta.yaml("campus", "slurm")
                + beta.forkLoginYaml()
                + """
                slurm: {partition: gpu}
                allow: {max-nodes: 2, max-time: 1h}
                credit: %s
                """.formatted(CREDIT).indent(4);
        return repositories + north + south + campus + host(alpha, "h100", "H100") + host(alpha, "dgx", "DGX");
    }

    private static String host(LabCluster login, String name, String label) {
        return login.yaml(name, "host")
                + """
                labels: [%s]
                slots: 2
                env: {APPTAINER_CONFIGDIR: %s/apptainer}
                setup: PATH=%s:$PATH
                container: {runtime: apptainer, mounts: ["/usr:/usr:ro", "/etc/alternatives:/etc/alternatives:ro"], options: [--no-home]}
                """.formatted(label, furnished(login), APPTAINER).indent(4);
    }
}
