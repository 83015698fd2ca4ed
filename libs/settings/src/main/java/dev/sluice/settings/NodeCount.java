package dev.sluice.settings;

import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many nodes Slurm could give a job. It counts in doubles, which no number in a pipeline can overflow. */
final class NodeCount {
    private static final Pattern HOST_PART = Pattern.compile("\\[([^\\]]*+)]|,");
    private static final Pattern RANGE = Pattern.compile("(\\d++)(?:-(\\d++))?");
    private static final Pattern GPUS = Pattern.compile("(?:.*:)?(\\d++)");
    private static final Pattern FEATURE_COUNT = Pattern.compile("\\*(\\w*+)");

    private NodeCount() {}

    static SlurmOptions within(int max, SlurmOptions asked) {
        SlurmOptions options = pinned(asked);
        Optional<String> nodes = options.get(SbatchOption.NODES);
        check(max, "nodelist", options.get(SbatchOption.NODELIST).map(NodeCount::hosts), "");
        check(max, "constraint", options.get(SbatchOption.CONSTRAINT).map(NodeCount::features), "");
        check(max, "prefer", options.get(SbatchOption.PREFER).map(NodeCount::features), "");
        check(max, "nodes", nodes.map(NodeCount::greatest), "");
        if (nodes.isEmpty()) {
            // Slurm may put each task, or each GPU, on a node of its own.
            String cure = "; set slurm.nodes";
            check(max, "ntasks", options.get(SbatchOption.NTASKS).map(NodeCount::number), cure);
            check(max, "gpus", options.get(SbatchOption.GPUS).map(NodeCount::gpus), cure);
        }
        return options;
    }

    /** To Slurm, ntasks-per-node beside ntasks is only a ceiling, so the count that both imply is written out. */
    private static SlurmOptions pinned(SlurmOptions options) {
        Optional<Integer> tasks = options.get(SbatchOption.NTASKS).map(Integer::valueOf);
        Optional<Integer> each = options.get(SbatchOption.NTASKS_PER_NODE).map(Integer::valueOf);
        if (options.get(SbatchOption.NODES).isPresent() || tasks.isEmpty() || each.isEmpty()) {
            return options;
        }
        int nodes = (tasks.get() + each.get() - 1) / each.get();
        return new SlurmOptions(Map.of(SbatchOption.NODES, String.valueOf(nodes))).over(options);
    }

    private static void check(int max, String option, Optional<Double> count, String cure) {
        if (count.isPresent() && !(count.get() <= max)) {
            String many =
                    count.get() < Integer.MAX_VALUE ? String.valueOf(count.get().intValue()) : "any number of";
            throw new Allowance.Exceeded(
                    "max-nodes is " + max + ", but slurm." + option + " could take " + many + " nodes" + cure);
        }
    }

    private static double greatest(String range) {
        int dash = range.indexOf('-');
        return dash < 0 ? number(range) : Math.max(number(range.substring(0, dash)), number(range.substring(dash + 1)));
    }

    /** Such as a[1-4,7],b1,r[1-2]n[1-8]. */
    private static double hosts(String list) {
        double before = 0;
        double current = 1;
        for (Matcher part = HOST_PART.matcher(list); part.find(); ) {
            if (part.group(1) == null) {
                before += current;
                current = 1;
            } else {
                current *= sum(part.group(1), NodeCount::size);
            }
        }
        return before + current;
    }

    private static double size(String item) {
        Matcher range = RANGE.matcher(item);
        if (!range.matches()) {
            return Double.POSITIVE_INFINITY;
        }
        return range.group(2) == null ? 1 : Math.abs(number(range.group(2)) - number(range.group(1))) + 1;
    }

    private static double gpus(String list) {
        return sum(list, item -> {
            Matcher count = GPUS.matcher(item);
            return count.matches() ? number(count.group(1)) : Double.POSITIVE_INFINITY;
        });
    }

    /** Such as [rack1*2&rack2*4]. */
    private static double features(String constraint) {
        return FEATURE_COUNT
                .matcher(constraint)
                .results()
                .mapToDouble(count -> number(count.group(1)))
                .sum();
    }

    private static double sum(String list, ToDoubleFunction<String> count) {
        return Arrays.stream(list.split(",", -1)).mapToDouble(count).sum();
    }

    /** Slurm also reads a suffix, as in 1k. */
    private static double number(String text) {
        return text.matches("\\d+") ? Double.parseDouble(text) : Double.POSITIVE_INFINITY;
    }
}
