package dev.sluice.bench;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Sluice costs a cluster, seen from the cluster's side. */
record Footprint(LabCluster cluster) {

    /** Every RPC that the controller has had from Sluice's account. */
    long rpcs() {
        Matcher count = Pattern.compile("(?m)^\\s*" + cluster.user() + "\\s.*?count:(\\d+)")
                .matcher(cluster.asAdmin("sdiag"));
        return count.find() ? Long.parseLong(count.group(1)) : 0;
    }

    /** Every RPC that the controller has had, those of its nodes too, but for sdiag's own. */
    long allRpcs() {
        return Pattern.compile("(?m)^\\s+(?!REQUEST_STATS_INFO)(?:REQUEST|MESSAGE)_\\w+\\s+\\(\\s*\\d+\\) count:(\\d+)")
                .matcher(cluster.asAdmin("sdiag"))
                .results()
                .mapToLong(type -> Long.parseLong(type.group(1)))
                .sum();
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
        return Math.round(ProcessorTime.percentOfACore(sshd(), time) * 100) / 100.0;
    }

    private ProcessHandle sshd() throws IOException {
        String pid = Files.readString(cluster.lab().resolve(cluster.name()).resolve("run/sshd.pid"))
                .replaceFirst("(?s) .*", "");
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }
}
