package dev.sluice.bench;

import dev.sluice.embedded.Secrets;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What the reporter shows, and how fast: all on one stack, each of whose JVMs has a heap of 256 MB. */
final class Reports {
    interface Part {
        void measure(Reported site) throws IOException, InterruptedException;
    }

    private static final String HEAP = "256m";

    private Reports() {}

    /** The stored runs come early, so that the later parts meet a full database. */
    static Map<String, Part> parts() {
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("history", StoredRuns::measure);
        parts.put("live-log", LogPages::live);
        parts.put("large-log", LogPages::large);
        parts.put("tests", LargeResults::tests);
        parts.put("artifact", LargeResults::artifact);
        parts.put("github", GitHubWrites::measure);
        return parts;
    }

    static void measure(Rig rig, Collection<Part> parts) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(cluster);
        String limited = Secrets.generate();
        Files.writeString(rig.folder.resolve("limited.token"), limited);
        String tokens = "api-tokens: {limited: {token-file: limited.token, role: read, repositories: [%s]}}\n"
                .formatted(String.join(", ", StoredRuns.OF_THE_LIMITED_TOKEN));
        try (RunningSluice sluice = rig.startWithHeap(HEAP, cluster.name(), cluster.yaml() + tokens)) {
            for (Part part : parts) {
                part.measure(new Reported(rig, sluice, stamps, limited));
                requireOneStartWithTheHeap(sluice);
            }
        } finally {
            cluster.asUser("chmod -R u+w %1$s; rm -rf %1$s".formatted(cluster.root()));
        }
    }

    /** A JVM that runs out of memory is started again, which could pass unnoticed. */
    private static void requireOneStartWithTheHeap(RunningSluice sluice) throws IOException {
        for (String name : Stream.concat(RunningSluice.SERVICES.stream(), Stream.of("kafka"))
                .toList()) {
            long starts = sluice.log(name)
                    .lines()
                    .filter(line -> line.contains("_JAVA_OPTIONS: -Xmx" + HEAP))
                    .count();
            if (starts != 1) {
                throw new IllegalStateException(name + " has started " + starts + " times with a heap of " + HEAP);
            }
        }
    }
}
