package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Writes the lists of the classes that the services and Kafka load for a run, from which the package makes its archives. */
final class ClassList {
    /**
     * Sluice's own classes are not among the libraries. Nor are those that Quarkus has changed, and an archived lambda of
     * a class nested in one of them cannot be linked.
     */
    private static final Pattern NOT_FOR_THE_ARCHIVE = Pattern.compile("dev/sluice/|^@lambda-proxy [^ ]*\\$");

    private ClassList() {}

    static void write(Rig rig) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(cluster);
        Map<String, List<Path>> lists = new TreeMap<>();
        // With no archive, since Java would leave the lambdas that it finds there off the list.
        String options = "-Xshare:off -XX:DumpLoadedClassList=" + rig.folder.resolve("classes-%p");
        try (RunningSluice sluice = rig.startWithJavaOptions(options, cluster.name(), cluster.yaml())) {
            Workload pullRequest = new Workload(rig.github, stamps);
            pullRequest.push(sluice.url());
            new Pushes(rig.github, stamps, "acme/built").atOnce(sluice.url(), 4);
            Rig.get(sluice, "/api/v1/runs/" + pullRequest.lastRun()).close();
            Rig.get(sluice, "/api/v1/runs").close();
            for (String name : Stream.concat(RunningSluice.SERVICES.stream(), Stream.of("kafka"))
                    .toList()) {
                lists.computeIfAbsent(name.equals("kafka") ? name : "libraries", archive -> new ArrayList<>())
                        .add(rig.folder.resolve(
                                "classes-pid" + sluice.process(name).pid()));
            }
        }
        for (var archive : lists.entrySet()) {
            join(
                    archive.getValue(),
                    Checkout.resolve("deploy/distribution/src/main/classes/" + archive.getKey() + ".gz"));
        }
    }

    private static void join(List<Path> lists, Path file) throws IOException {
        // In the order of their use, which keeps together the pages that a service touches.
        Set<String> lines = new LinkedHashSet<>();
        for (Path list : lists) {
            Files.readAllLines(list).stream()
                    .filter(NOT_FOR_THE_ARCHIVE.asPredicate().negate())
                    .forEach(lines::add);
        }

        try (Writer out = new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(file)), UTF_8)) {
            out.write(String.join("\n", lines) + "\n");
        }
        Figures.print("classes and lambdas in " + file.getFileName(), lines.size(), "");
    }
}
