package dev.sluice.slurm;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the #SBATCH lines of an existing script ask for, read as sbatch reads them and held to the allow-list.
 *
 * @param problems if there are any, the rest is only what could be read around them
 */
public record Directives(SlurmOptions options, Optional<Duration> time, List<Problem> problems) {
    private static final String MAGIC = "#SBATCH";
    private static final int MAX_PROBLEMS = 50;
    /** Sluice names the job, keeps its log and reports on it. */
    private static final Set<String> GIVING_WAY =
            Set.of("job-name", "output", "error", "open-mode", "comment", "mail-type", "mail-user");
    /** These say what Sluice does anyway. */
    private static final Set<String> AGREEING = Set.of("no-requeue", "parsable", "verbose");

    private static final Map<Character, String> SHORT = Map.ofEntries(
            Map.entry('A', "account"),
            Map.entry('a', "array"),
            Map.entry('C', "constraint"),
            Map.entry('c', "cpus-per-task"),
            Map.entry('D', "chdir"),
            Map.entry('d', "dependency"),
            Map.entry('e', "error"),
            Map.entry('G', "gpus"),
            Map.entry('i', "input"),
            Map.entry('J', "job-name"),
            Map.entry('L', "licenses"),
            Map.entry('M', "clusters"),
            Map.entry('m', "distribution"),
            Map.entry('N', "nodes"),
            Map.entry('n', "ntasks"),
            Map.entry('O', "overcommit"),
            Map.entry('o', "output"),
            Map.entry('p', "partition"),
            Map.entry('Q', "quiet"),
            Map.entry('q', "qos"),
            Map.entry('s', "oversubscribe"),
            Map.entry('t', "time"),
            Map.entry('v', "verbose"),
            Map.entry('W', "wait"),
            Map.entry('w', "nodelist"),
            Map.entry('x', "exclude"));
    private static final Set<String> FLAGS = Set.of("no-requeue", "parsable", "verbose", "quiet", "wait", "requeue");
    private static final List<String> NAMES = Stream.of(
                    Arrays.stream(SbatchOption.values()).map(SbatchOption::longName),
                    SbatchOption.RESERVED.stream(),
                    GIVING_WAY.stream(),
                    Stream.of("time", "verbose"))
            .flatMap(Function.identity())
            .distinct()
            .toList();

    /** @param line from 1 */
    public record Problem(int line, String message) {}

    private record Given(String name, String value) {}

    public static Directives read(String script) {
        Map<SbatchOption, String> values = new EnumMap<>(SbatchOption.class);
        List<Duration> times = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        // Directives end at the first command.
        List<String> head = script.lines()
                .takeWhile(line -> line.isBlank() || line.strip().startsWith("#"))
                .toList();
        for (int index = 0; index < head.size() && problems.size() < MAX_PROBLEMS; index++) {
            try {
                if (head.get(index).startsWith(MAGIC)) {
                    options(words(head.get(index).substring(MAGIC.length())))
                            .forEach(given -> apply(given, values, times));
                }
            } catch (IllegalArgumentException e) {
                problems.add(new Problem(index + 1, String.valueOf(e.getMessage())));
            }
        }
        return new Directives(new SlurmOptions(values), times.stream().reduce((earlier, later) -> later), problems);
    }

    private static void apply(Given given, Map<SbatchOption, String> values, List<Duration> times) {
        if (GIVING_WAY.contains(given.name())
                || AGREEING.contains(given.name())
                || (given.name().equals("export") && given.value().equalsIgnoreCase("ALL"))) {
            return;
        }
        if (given.name().equals("time")) {
            times.add(SlurmTime.parse(given.value())
                    .orElseThrow(
                            () -> new IllegalArgumentException("--time must be a finite time, as Slurm spells it")));
            return;
        }
        SbatchOption option = SbatchOption.named(given.name())
                .orElseThrow(() -> new IllegalArgumentException("--" + given.name() + " " + SbatchOption.WHY_RESERVED));
        values.put(option, option.checked(given.value()));
    }

    private static List<Given> options(Deque<String> words) {
        List<Given> options = new ArrayList<>();
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.length() < 2 || !word.startsWith("-")) {
                throw new IllegalArgumentException("expected an option, not " + shown(word));
            }
            if (word.startsWith("--")) {
                options.add(longOption(word, words));
            } else {
                options.addAll(shortOptions(word, words));
            }
        }
        return options;
    }

    private static Given longOption(String word, Deque<String> rest) {
        String[] parts = word.substring(2).split("=", 2);
        String name = fullName(parts[0]);
        return new Given(name, parts.length == 2 ? parts[1] : isFlag(name) ? "true" : next(name, rest));
    }

    private static List<Given> shortOptions(String word, Deque<String> rest) {
        List<Given> bunch = new ArrayList<>();
        for (int at = 1; at < word.length(); at++) {
            String name = SHORT.get(word.charAt(at));
            if (name == null) {
                throw notAllowed("-" + word.charAt(at));
            }
            if (!isFlag(name)) {
                bunch.add(new Given(name, at + 1 == word.length() ? next(name, rest) : word.substring(at + 1)));
                break;
            }
            bunch.add(new Given(name, "true"));
        }
        return bunch;
    }

    /** As in sbatch, the start of a name will do if it is the start of no other. */
    private static String fullName(String typed) {
        String wanted = typed.equals("tasks-per-node") ? "ntasks-per-node" : typed;
        List<String> names = NAMES.contains(wanted)
                ? List.of(wanted)
                : NAMES.stream().filter(name -> name.startsWith(wanted)).toList();
        if (names.size() != 1) {
            throw notAllowed("--" + typed);
        }
        return names.get(0);
    }

    private static boolean isFlag(String name) {
        return FLAGS.contains(name)
                || SbatchOption.named(name).filter(SbatchOption::isFlag).isPresent();
    }

    private static String next(String name, Deque<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException("--" + name + " needs a value");
        }
        return words.pop();
    }

    /** Quotes and backslashes protect spaces and #, and nothing is expanded. */
    private static Deque<String> words(String text) {
        Deque<String> words = new ArrayDeque<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        for (int at = 0; at < text.length() && (quote != 0 || text.charAt(at) != '#'); at++) {
            char next = text.charAt(at);
            if (next == '\\' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (quote != 0 ? next == quote : next == '"' || next == '\'') {
                quote = quote == 0 ? next : 0;
            } else if (quote != 0 || !Character.isWhitespace(next)) {
                word.append(next);
            } else if (!word.isEmpty()) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException("a quote is not closed");
        }
        if (!word.isEmpty()) {
            words.add(word.toString());
        }
        return words;
    }

    private static IllegalArgumentException notAllowed(String option) {
        return new IllegalArgumentException(shown(option) + " is not among the sbatch options that a job may set");
    }

    private static String shown(String word) {
        return "'" + word.substring(0, Math.min(word.length(), 80)).replaceAll("\\p{Cntrl}", " ") + "'";
    }
}
