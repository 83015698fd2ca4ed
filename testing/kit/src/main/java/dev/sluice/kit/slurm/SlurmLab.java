package dev.sluice.kit.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Two real Slurm clusters behind sshd on loopback. The header of testing/slurm-lab describes them. */
public final class SlurmLab {
    /** Quarkus loads this class more than once in a test JVM, and a system property is what all copies share. */
    private static final String RUNNING = "sluice.slurm-lab.folder";

    private static final List<String> PROGRAMS =
            List.of("slurmctld", "slurmd", "slurmdbd", "sbatch", "munged", "sshd", "mariadbd");
    private static final int PORTS = 200;

    private final Path folder;
    private final int firstPort;

    private SlurmLab(Path folder) throws IOException {
        this.folder = folder;
        firstPort = Integer.parseInt(Files.readString(folder.resolve("port")).strip());
    }

    /** The lab of this JVM, started on first use. Without Slurm the calling test is skipped, or fails if CI=true. */
    public static synchronized SlurmLab get() {
        assumeTrue(isExpected(), "Slurm is not installed: run testing/slurm-lab install");
        try {
            if (System.getProperty(RUNNING) == null) {
                System.setProperty(RUNNING, start().toString());
            }
            return new SlurmLab(Path.of(System.getProperty(RUNNING)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For {@code @EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")}, where an assumption would come too late. */
    public static boolean isExpected() {
        return "true".equals(System.getenv("CI")) || missingPrograms().isEmpty();
    }

    /** Nodes a1 to a4, with accounting. A reservation holds a3 and a4. */
    public LabCluster alpha() {
        return new LabCluster("alpha", folder, firstPort);
    }

    /** Nodes b1 and b2, without accounting. The partition wide has four more. */
    public LabCluster beta() {
        return new LabCluster("beta", folder, firstPort + PORTS / 2);
    }

    private static List<String> missingPrograms() {
        String[] path = (System.getenv("PATH") + ":/usr/sbin:/sbin").split(":", -1);
        return PROGRAMS.stream()
                .filter(program -> Arrays.stream(path).noneMatch(bin -> Files.isExecutable(Path.of(bin, program))))
                .toList();
    }

    /** The lab lasts as long as its stdin, so it also goes when this JVM is killed. */
    private static Path start() throws IOException {
        if (!missingPrograms().isEmpty()) {
            throw new IllegalStateException("missing " + missingPrograms() + ": run testing/slurm-lab install");
        }
        // Sockets lie in the folder, so its path must be short, and the job user must be able to reach it.
        Path folder = Files.createTempDirectory(Path.of("/tmp"), "sluice-lab-");
        Path script = Path.of(System.getProperty("sluice.checkout", "."), "testing", "slurm-lab");
        ServerSocket claim = claimPorts();
        ProcessBuilder hold =
                new ProcessBuilder("setsid", "--wait", "bash", script.toString(), "hold", folder.toString());
        hold.environment().put("SLURM_LAB_PORT", String.valueOf(claim.getLocalPort() - PORTS));
        Process lab = hold.redirectErrorStream(true).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(lab, claim)));
        BufferedReader output = lab.inputReader(UTF_8);
        StringJoiner said = new StringJoiner("\n");
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.equals("ready")) {
                return folder;
            }
            said.add(line);
        }
        throw new IllegalStateException("the Slurm lab did not start:\n" + said);
    }

    /** Holding the port just above a block keeps other labs out of it. All lie below the ephemeral range. */
    private static ServerSocket claimPorts() throws IOException {
        for (int first = 20_000; first < 32_000; first += PORTS + 1) {
            try {
                ServerSocket claim = listen(first + PORTS);
                if (IntStream.range(first, first + PORTS).allMatch(SlurmLab::isFree)) {
                    return claim;
                }
                claim.close();
            } catch (BindException anotherLab) {
                // Try the next block.
            }
        }
        throw new BindException("no " + PORTS + " free ports in a row from 20000 to 32000");
    }

    private static boolean isFree(int port) {
        try {
            listen(port).close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    private static void stop(Process lab, ServerSocket claim) {
        try (claim) {
            lab.getOutputStream().close();
            lab.waitFor(25, TimeUnit.SECONDS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
