package dev.sluice.scheduler.job;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Patterns of a Harvest, as the extended regular expressions that matching.sh gives to find.
 *
 * @param match for the paths that they name, and all below those
 * @param way for the folders that can lead to one, so that the walk leaves out the rest of a large tree
 */
public record FilePatterns(String match, String way) {
    /** Find reads bytes, so that a name need not be UTF-8. A character beyond ASCII has two to four. */
    private static final String CHARACTER = "([^/]|[^ -~]{2,4})";

    private static final String SPECIAL = "\\.[]{}()+^$|";

    public static FilePatterns of(List<String> patterns) {
        return new FilePatterns(
                anyOf(patterns, names -> String.join("", names) + "(/.*)?"), anyOf(patterns, FilePatterns::way));
    }

    public List<String> words() {
        return List.of(match, way);
    }

    private static String anyOf(List<String> patterns, Function<List<String>, String> join) {
        return patterns.stream().map(FilePatterns::names).map(join).collect(Collectors.joining("|", "\\.(", ")"));
    }

    private static List<String> names(String pattern) {
        return Arrays.stream(pattern.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .map(FilePatterns::name)
                .toList();
    }

    /** With the slash before it. */
    private static String name(String name) {
        if (name.equals("**")) {
            return "(/.*)?";
        }
        StringBuilder regex = new StringBuilder("/");
        name.codePoints().forEach(character -> {
            switch (character) {
                case '*' -> regex.append("[^/]*");
                case '?' -> regex.append(CHARACTER);
                default ->
                    regex.append(SPECIAL.indexOf(character) < 0 ? "" : "\\").appendCodePoint(character);
            }
        });
        return regex.toString();
    }

    private static String way(List<String> names) {
        return names.isEmpty() ? "/.*" : "(" + String.join("(", names) + ")?".repeat(names.size());
    }
}
