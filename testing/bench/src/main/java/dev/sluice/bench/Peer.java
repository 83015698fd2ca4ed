package dev.sluice.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.sluice.embedded.Ports;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** What testing/bench/peer-buildbot measures of a tuned Buildbot. */
record Peer(String peer, Start startMs, Memory idleRssMib, Latency latency, Intake intake, Burst burst) {
    /** Where Debian has each version of the server. */
    private static final Path POSTGRES = Path.of("/usr/lib/postgresql");

    record Start(double withWorker) {}

    record Memory(double master, double worker) {}

    record Spread(double median, double p95) {}

    record Latency(Spread webhookToLauncherMs, Spread lastLineToFinalMs, Spread ownTimeMs, Spread overheadMs) {}

    record Intake(int accepted, int stored, double perSecond, double p99Ms) {}

    record Burst(int pushes, int succeeded, double allFinalS, int slurmRpcs) {}

    static Peer measure(LabCluster cluster) throws IOException, InterruptedException {
        if (!Files.exists(Path.of("/usr/bin/buildbot")) || !Files.exists(POSTGRES)) {
            throw new IllegalStateException(
                    "the peer needs: apt-get install buildbot buildbot-worker python3-treq python3-psycopg2 postgresql");
        }
        Process script = new ProcessBuilder(
                        Checkout.resolve("testing/bench/peer-buildbot").toString(),
                        "--postgres=" + postgres(),
                        "--port=" + Ports.free(3),
                        cluster.lab().toString(),
                        cluster.lab().resolve("peer").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] report = script.getInputStream().readAllBytes();
        if (script.waitFor() != 0) {
            throw new IllegalStateException("peer-buildbot failed");
        }
        Peer peer = new ObjectMapper()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                .readValue(report, Peer.class);
        if (peer.burst.succeeded != peer.burst.pushes || peer.intake.stored != peer.intake.accepted) {
            throw new IllegalStateException("the peer did not do all its work: " + peer);
        }
        return peer;
    }

    private static Path postgres() throws IOException {
        try (Stream<Path> versions = Files.list(POSTGRES)) {
            return versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
    }

    void print() {
        Figures.heading(peer + ", tuned");
        print("webhook sent to srun called", latency.webhookToLauncherMs);
        print("job's last line to final status", latency.lastLineToFinalMs);
        print("own time", latency.ownTimeMs);
        print("with Slurm's own wait", latency.overheadMs);
        Figures.print("100 pushes, to the last final status", burst.allFinalS, "s");
        Figures.print("Slurm RPCs for each of their jobs", (double) burst.slurmRpcs / burst.pushes, "");
        Figures.print("webhooks stored", intake.perSecond, "a second, " + intake.p99Ms + " ms p99");
        Figures.print(
                "idle memory (RSS), without PostgreSQL", Math.round(idleRssMib.master + idleRssMib.worker), "MiB");
        Figures.print("ready, with PostgreSQL already up", Math.round(startMs.withWorker), "ms");
    }

    private static void print(String what, Spread spread) {
        Figures.print(what, spread.median, "ms median, " + spread.p95 + " ms p95");
    }
}
