package dev.sluice.pipeline.job;

import dev.sluice.yaml.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what needs itself, among jobs or toolchains. */
public final class Cycles {
    private Cycles() {}

    /** Each cycle is reported once, at the first of its members. */
    public static void report(List<Value.Entry> entries, Map<String, List<String>> needs) {
        Set<String> reported = new HashSet<>();
        for (Value.Entry entry : entries) {
            List<String> cycle = pathTo(entry.name(), entry.name(), needs, new HashSet<>());
            if (!cycle.isEmpty() && reported.addAll(cycle)) {
                entry.key().fault("needs form a cycle: " + entry.name() + " -> " + String.join(" -> ", cycle));
            }
        }
    }

    /** The names along a chain of needs from one to the goal, or none. */
    private static List<String> pathTo(String goal, String from, Map<String, List<String>> needs, Set<String> visited) {
        for (String need : visited.add(from) ? needs.getOrDefault(from, List.of()) : List.<String>of()) {
            List<String> rest = need.equals(goal) ? List.of() : pathTo(goal, need, needs, visited);
            if (need.equals(goal) || !rest.isEmpty()) {
                return Stream.concat(Stream.of(need), rest.stream()).toList();
            }
        }
        return List.of();
    }
}
