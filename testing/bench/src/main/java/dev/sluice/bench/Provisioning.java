package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What toolchains and checkouts cost.  */
final class Provisioning {
    private static final String HEAP = "256m";
    private static final int WARM_UPS = 5;
    private static final int PAIRS = 30;
    private static final int CHECKOUTS = 5;
    private static final int INSTALLS = 2;
    private static final String SHORT_JOB = "0.1";
    private static final Pattern SENT = Pattern.compile("sent (\\d+) bytes");

    private static final Pattern TOOK = Pattern.compile("took (\\d+) ms");

    private final Rig rig;
    private final LabCluster cluster;
    private final Stamps stamps;
    private final RunningSluice sluice;

    private Provisioning(Rig rig, LabCluster cluster, Stamps stamps, RunningSluice sluice) {
        this.rig = rig;
        this.cluster = cluster;
        this.stamps = stamps;
        this.sluice = sluice;
    }

    private interface Part {
        void measure(Provisioning bench) throws IOException, InterruptedException;
    }

    static void warm(Rig rig) throws IOException, InterruptedException {
        measure(rig, Provisioning::warmToolchains);
    }

    static void workspace(Rig rig) throws IOException, InterruptedException {
        measure(rig, Provisioning::largeRepository);
    }

    static void install(Rig rig) throws IOException, InterruptedException {
        measure(rig, Provisioning::largeToolchain);
    }

    private static void measure(Rig rig, Part part) throws IOException, InterruptedException {
        LabCluster cluster = SlurmLab.get().alpha();
        Stamps stamps = new Stamps(cluster);
        try (RunningSluice sluice = rig.startWithHeap(HEAP, cluster.name(), cluster.yaml())) {
            if (!sluice.log("provisioner").contains("_JAVA_OPTIONS: -Xmx" + HEAP)) {
                throw new IllegalStateException("the provisioner did not take the heap of " + HEAP);
            }
            part.measure(new Provisioning(rig, cluster, stamps, sluice));
        } finally {
            cluster.asUser("chmod -R u+w %1$s; rm -rf %1$s %2$s/plain".formatted(cluster.root(), cluster.home()));
        }
    }

    private void warmToolchains() throws IOException, InterruptedException {
        rig.downloads.put("/small/small-1.0.tar.gz", Archives.of("small.tar.gz", Map.of("bin/cc", "#!/bin/sh\n")));
        Workload plain = workload("plain", 500, Map.of());
        Workload warm = workload(
                "warm",
                500,
                Map.of(
                        "small",
                        download("small"),
                        "built",
                        "{version: '1', needs: [small], build: {run: 'touch $SLUICE_PREFIX/lib'}}"));
        for (int round = 0; round < WARM_UPS; round++) {
            push(plain);
            push(warm);
        }
        long jobs = stamps.submissions();
        long downloads = rig.downloads.requests("/small/small-");
        long requests = rig.downloads.requests("/");
        List<Duration> without = new ArrayList<>();
        List<Duration> with = new ArrayList<>();
        for (int round = 0; round < PAIRS; round++) {
            without.add(push(plain).ownTime());
            with.add(push(warm).ownTime());
        }
        downloads = rig.downloads.requests("/small/small-") - downloads;
        Figures.print("own time, no toolchain", samples(without));
        Figures.print("own time, a warm download and a warm build", samples(with));
        Figures.print("  added (difference of medians)", median(with).minus(median(without)));
        Figures.print("  added Slurm jobs", stamps.submissions() - jobs - 2 * PAIRS, "");
        Figures.print("  added downloads", downloads, "");
        Figures.print("  index requests", rig.downloads.requests("/") - requests - downloads, "");
    }

    private void largeRepository() throws IOException, InterruptedException {
        Workload large = workload("large", 20_000, Map.of());
        Figures.print("20,000 files, first run", push(large).toSbatch());
        Figures.print("  sent", logged(large, SENT), "bytes");
        List<Duration> workspaces = new ArrayList<>();
        List<Duration> checkouts = new ArrayList<>();
        List<Duration> toSbatch = new ArrayList<>();
        long sent = 0;
        for (int round = 0; round < CHECKOUTS; round++) {
            checkouts.add(timeOnCluster(
                    "git clone -q --shared --no-checkout \"$(find %s -maxdepth 4 -name '*+large.git' -print -quit)\" . 2>/dev/null"
                            .formatted(cluster.root()),
                    "git checkout -q " + large.head()));
            toSbatch.add(push(large).toSbatch());
            workspaces.add(Duration.ofMillis(logged(large, TOOK)));
            sent = Math.max(sent, logged(large, SENT));
        }
        Figures.print("20,000 files, one changed: most sent", sent, "bytes");
        compare("20,000 files, fresh workspace", workspaces, "plain git checkout", checkouts);
        Figures.print("  the same runs, from webhook to sbatch", samples(toSbatch));
    }

    private void largeToolchain() throws IOException, InterruptedException {
        String path = "/huge/huge-1.0.tar.gz";
        rig.downloads.put(path, largeArchive());
        List<Duration> installs = new ArrayList<>();
        List<Duration> pipes = new ArrayList<>();
        for (int round = 0; round < INSTALLS; round++) {
            pipes.add(timeOnCluster("true", "curl -fsS --noproxy '*' " + rig.downloads.url(path) + " | tar -xzf -"));
            long before = rig.downloads.requests(path);
            installs.add(push(workload("huge" + round, 1, Map.of("huge", download("huge"))))
                    .toSbatch());
            if (rig.downloads.requests(path) != before + 1) {
                throw new IllegalStateException("the run did not download the archive exactly once");
            }
        }
        compare("2 GB toolchain (.tar.gz), on a heap of " + HEAP, installs, "curl | tar", pipes);
    }

    private Path largeArchive() throws IOException, InterruptedException {
        Path archive = rig.folder.resolve("huge.tar.gz");
        try (InputStream script = requireNonNull(Provisioning.class.getResourceAsStream("large-archive.sh"))) {
            Process bash = new ProcessBuilder(
                            "bash",
                            "-c",
                            new String(script.readAllBytes(), UTF_8),
                            "bash",
                            System.getProperty("java.home") + "/lib/modules")
                    .directory(rig.folder.toFile())
                    .redirectOutput(archive.toFile())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            if (bash.waitFor() != 0) {
                throw new IllegalStateException("cannot make the archive");
            }
        }
        return archive;
    }

    /** As the jobs' user, in a new folder on the same disk. The login is not timed, and no side pays for the other's writes. */
    private Duration timeOnCluster(String preparation, String command) {
        String output = cluster.asUser(
                ("set -eo pipefail; mkdir %1$s; cd %1$s; %2$s; sync -f .; start=${EPOCHREALTIME/./}; %3$s;"
                                + " echo $((${EPOCHREALTIME/./} - start)); cd ..; rm -rf %1$s; sync -f .")
                        .formatted(cluster.home().resolve("plain"), preparation, command));
        return Duration.of(Long.parseLong(output.substring(output.lastIndexOf('\n') + 1)), ChronoUnit.MICROS);
    }

    /** The sum of a figure in the provisioning log of the last run. */
    private long logged(Workload workload, Pattern figure) throws IOException, InterruptedException {
        RunId run = workload.lastRun();
        try (InputStream in =
                Rig.get(sluice, "/api/v1/runs/" + run + "/logs/" + new AttemptId(run, 0, 1) + "/provision")) {
            String log = new String(in.readAllBytes(), UTF_8);
            return figure.matcher(log)
                    .results()
                    .map(found -> Long.parseLong(found.group(1)))
                    .reduce(Long::sum)
                    .orElseThrow(() -> new IllegalStateException("the provisioning log lacks " + figure + ": " + log));
        }
    }

    private Workload workload(String name, int files, Map<String, String> toolchains) {
        return new Workload(rig.github, stamps, "acme/" + name, files, SHORT_JOB, toolchains);
    }

    private String download(String name) {
        return "{version: '1', channels: [{name: main, index: '%s'}], files: ['%s-{version}.tar.gz']}"
                .formatted(rig.downloads.url("/" + name + "/"), name);
    }

    private Timing push(Workload workload) throws IOException, InterruptedException {
        Timing timing = workload.push(sluice.url());
        // The comment, the provisioning log and the clean-up of one run are not part of the next.
        Thread.sleep(700 + Math.min(timing.toSbatch().toMillis(), 1500));
        return timing;
    }

    private static void compare(String ours, List<Duration> ourTimes, String plain, List<Duration> plainTimes) {
        Figures.print(ours, samples(ourTimes));
        Figures.print("  " + plain, samples(plainTimes));
        Figures.print(
                "  ratio of medians",
                Math.round(100.0
                                * median(ourTimes).toMillis()
                                / median(plainTimes).toMillis())
                        / 100.0,
                "");
    }

    private static Samples samples(List<Duration> times) {
        return Samples.of(times, time -> time);
    }

    private static Duration median(List<Duration> times) {
        return samples(times).percentile(50);
    }
}
