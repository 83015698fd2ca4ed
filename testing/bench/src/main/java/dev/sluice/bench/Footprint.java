package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Sluice costs a cluster, seen from the cluster's side. */
record Footprint(LabCluster cluster) {
    /** The kernel counts a process's time in these. */
    private static final double TICKS_PER_SECOND = 100;

    /** Every RPC that the controller has had from Sluice's account. */
    long rpcs() {
        Matcher count = Pattern.compile("(?m)^\\s*" + cluster.user() + "\\s.*?count:(\\d+)")
                .matcher(cluster.asAdmin("sdiag"));
        return count.find() ? Long.parseLong(count.group(1)) : 0;
    }

    long jobs() {
        return cluster.asAdmin("squeue", "--noheader", "--array", "--states=PENDING,RUNNING")
                .lines()
                .count();
    }

    long connections(ProcessHandle service) {
        return cluster.asAdmin("ss", "-Htnp", "state", "established", "dport", "=", ":" + cluster.port())
                .lines()
                .filter(line -> line.contains("pid=" + service.pid() + ","))
                .count();
    }

    /** The share of a core that all that runs below the cluster's sshd uses over the time. Jobs run below slurmd. */
    double helpersPercent(Duration time) throws IOException, InterruptedException {
        long before = ticks();
        Thread.sleep(time.toMillis());
        return Math.round((ticks() - before) / TICKS_PER_SECOND / time.toSeconds() * 10_000) / 100.0;
    }

    private long ticks() throws IOException {
        String pid = Files.readString(cluster.lab().resolve(cluster.name()).resolve("run/sshd.pid"))
                .replaceFirst("(?s) .*", "");
        long ticks = 0;
        for (ProcessHandle process : ProcessHandle.of(Long.parseLong(pid))
                .orElseThrow()
                .descendants()
                .toList()) {
            try {
                String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
                // Its own user and system time, and those of the children that it has waited for.
                ticks += Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" "), 11, 15)
                        .mapToLong(Long::parseLong)
                        .sum();
            } catch (IOException e) {
                if (process.isAlive()) {
                    throw e;
                }
            }
        }
        return ticks;
    }
}
