package dev.sluice.faults;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.faults.check.Evidence;
import dev.sluice.faults.fault.Scene;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

final class Summary {
    private Summary() {}

    static void print(Options options, Evidence evidence, List<Scene.Recovery> recoveries, int violations) {
        Map<String, List<Duration>> times = new TreeMap<>();
        recoveries.forEach(recovery -> times.computeIfAbsent(recovery.process(), process -> new ArrayList<>())
                .add(recovery.time()));
        times.forEach((process, all) -> System.out.println(process + " was ready again after "
                + all.stream()
                        .sorted()
                        .map(time -> String.format(Locale.ROOT, "%.1f", time.toMillis() / 1000.0))
                        .collect(Collectors.joining(", "))
                + " s"));
        Map<String, String> verdicts = new HashMap<>();
        evidence.checks().stream()
                .filter(check -> check.name().equals("ci"))
                .forEach(check -> verdicts.put(check.sha(), requireNonNullElse(check.conclusion(), "open")));
        System.out.printf(
                "seed %d: %d commits, %d runs %s, %d attempts that ran (%d of them retries), %d runs hit by scancel, %d faults, %d violations%n",
                options.seed(),
                evidence.proposals().size(),
                verdicts.size(),
                verdicts.values().stream()
                        .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())),
                evidence.executions().size(),
                evidence.executions().stream()
                        .filter(execution -> execution.attempt() > 1)
                        .count(),
                evidence.harm().cancelledRuns().size(),
                options.faults(),
                violations);
    }
}
