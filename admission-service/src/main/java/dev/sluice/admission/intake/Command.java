package dev.sluice.admission.intake;

import dev.sluice.events.Sha;
import dev.sluice.service.Refusal;
import dev.sluice.yaml.Scalars;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A comment that starts with /sluice. */
sealed interface Command {
    String PREFIX = "/sluice";
    String USAGE = """
            Sluice takes these commands, on a comment's first line:
            /sluice run [PIPELINE] [INPUT=VALUE]...
            /sluice retry
            /sluice cancel
            /sluice approve SHA
            /sluice help""";

    record Run(Optional<String> pipeline, Map<String, String> inputs) implements Command {}

    record Retry() implements Command {}

    record Cancel() implements Command {}

    record Approve(Sha commit) implements Command {}

    record Help() implements Command {}

    /** Empty if the line is not for Sluice. Throws a {@link Refusal} if it is, and is malformed. */
    static Optional<Command> parse(String line) {
        if (!line.equals(PREFIX) && !line.startsWith(PREFIX + " ") && !line.startsWith(PREFIX + "\t")) {
            return Optional.empty();
        }
        List<String> words = words(line.substring(PREFIX.length()));
        String verb = words.isEmpty() ? "help" : words.get(0);
        List<String> rest = words.subList(Math.min(1, words.size()), words.size());
        return Optional.of(
                switch (verb) {
                    case "run" -> run(rest);
                    case "approve" -> approve(rest);
                    case "retry" -> alone(new Retry(), verb, rest);
                    case "cancel" -> alone(new Cancel(), verb, rest);
                    case "help" -> new Help();
                    default -> throw Refusal.badRequest("There is no command " + Scalars.quote(verb) + ".\n" + USAGE);
                });
    }

    private static Command run(List<String> words) {
        boolean named = !words.isEmpty() && !words.get(0).contains("=");
        Map<String, String> inputs = new LinkedHashMap<>();
        for (String word : words.subList(named ? 1 : 0, words.size())) {
            int equals = word.indexOf('=');
            if (equals < 1 || inputs.put(word.substring(0, equals), word.substring(equals + 1)) != null) {
                throw Refusal.badRequest("Expected each input once, as INPUT=VALUE, not " + Scalars.quote(word) + ".");
            }
        }
        return new Run(named ? Optional.of(words.get(0)) : Optional.empty(), inputs);
    }

    /** A few digits of a commit's id can be matched on purpose. */
    private static Command approve(List<String> words) {
        String sha = String.join(" ", words).toLowerCase(Locale.ROOT);
        if (!Sha.isFull(sha)) {
            throw Refusal.badRequest("An approval names the commit that you have read, with all 40 digits.");
        }
        return new Approve(new Sha(sha));
    }

    private static Command alone(Command command, String verb, List<String> words) {
        if (!words.isEmpty()) {
            throw Refusal.badRequest(PREFIX + " " + verb + " takes no more words.");
        }
        return command;
    }

    /** Double quotes keep spaces in a word. */
    private static List<String> words(String text) {
        if (text.chars().filter(c -> c == '"').count() % 2 != 0) {
            throw Refusal.badRequest("A quote is not closed.");
        }
        return Pattern.compile("(?:\"[^\"]*+\"|[^\\s\"]++)++")
                .matcher(text)
                .results()
                .map(word -> word.group().replace("\"", ""))
                .toList();
    }
}
