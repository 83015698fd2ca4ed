package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Measures the built package on the Slurm lab, over SSH and with default settings. */
public final class Bench {
    private interface Benchmark {
        void measure(Rig rig) throws IOException, InterruptedException;
    }

    private static final Map<String, Benchmark> ALL = new TreeMap<>(Map.ofEntries(
            Map.entry("side-by-side", SideBySide::measure),
            Map.entry("own-time", OwnTime::measure),
            Map.entry("crowd", Crowd::measure),
            Map.entry("growth", Growth::measure),
            Map.entry("commands", Commands::measure),
            Map.entry("soak", Soak::measure),
            Map.entry("language", Language::measure),
            Map.entry("scheduler", Scheduler::measure),
            Map.entry("warm-toolchain", Provisioning::warm),
            Map.entry("workspace", Provisioning::workspace),
            Map.entry("large-toolchain", Provisioning::install),
            Map.entry("reports", rig -> Reports.measure(rig, Reports.parts().values()))));

    private Bench() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Collection<String> chosen = arguments.length == 0 ? ALL.keySet() : List.of(arguments);
        Map<String, Benchmark> named = new TreeMap<>(ALL);
        Reports.parts()
                .forEach((name, part) -> named.put("reports:" + name, rig -> Reports.measure(rig, List.of(part))));
        named.put("class-list", ClassList::write);
        if (!named.keySet().containsAll(chosen)) {
            System.err.println("usage: testing/bench/run [" + String.join(" | ", named.keySet()) + "]...");
            System.exit(2);
        }
        for (String name : chosen) {
            Figures.machine("before " + name);
            try (Rig rig = new Rig()) {
                requireNonNull(named.get(name)).measure(rig);
            }
            Figures.machine("after " + name);
        }
    }
}
