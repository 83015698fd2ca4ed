package dev.sluice.faults;

import dev.sluice.faults.fault.Catalogue;
import dev.sluice.faults.fault.Fault;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

record Options(long seed, int runs, int faults, boolean twins, Map<String, Fault> chosen) {
    static final String USAGE =
            "usage: testing/faults/run [--seed N] [--runs N] [--faults N] [--twins] [FAULT]...\nfaults: all "
                    + String.join(" ", Catalogue.all().keySet());

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    static Options parse(List<String> arguments) {
        int seed = 1;
        int runs = 100;
        int faults = Catalogue.usual().size();
        boolean twins = false;
        Map<String, Fault> chosen = new TreeMap<>();
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--seed" -> seed = number(word, words);
                case "--runs" -> runs = number(word, words);
                case "--faults" -> faults = number(word, words);
                case "--twins" -> twins = true;
                case "all" -> chosen.putAll(Catalogue.all());
                default ->
                    chosen.put(
                            word,
                            Optional.ofNullable(Catalogue.all().get(word))
                                    .orElseThrow(
                                            () -> new IllegalArgumentException("there is no fault or option " + word)));
            }
        }
        return new Options(seed, runs, faults, twins, chosen.isEmpty() ? Catalogue.usual() : chosen);
    }

    private static int number(String option, Iterator<String> words) {
        String value = words.hasNext() ? words.next() : "";
        if (!value.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(option + " takes a number");
        }
        return Integer.parseInt(value);
    }
}
