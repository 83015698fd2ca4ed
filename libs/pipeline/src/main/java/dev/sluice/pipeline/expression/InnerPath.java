package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Scalars;
import java.util.List;
import java.util.stream.Collectors;

/** A path that a pipeline names, which must stay below some folder. */
public final class InnerPath {
    private static final int MAX_LENGTH = 1_000;

    private InnerPath() {}

    /** The path without idle parts; a dot for the folder itself. */
    public static String checked(String text, String folder) {
        List<String> parts = List.of(text.split("/", -1));
        if (text.length() > MAX_LENGTH
                || text.startsWith("/")
                || text.startsWith("~")
                || text.startsWith("$")
                || parts.contains("..")
                || text.chars().anyMatch(Character::isISOControl)) {
            throw Scalars.expected("a relative path of up to 1,000 characters that stays inside " + folder, text);
        }
        String path = parts.stream()
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .collect(Collectors.joining("/"));
        return path.isEmpty() ? "." : path;
    }

    /** A file or folder, named as it is: a pattern would silently match nothing. */
    public static String inRepository(String text) {
        if (Variables.literal(text).contains("*") || text.startsWith("!")) {
            throw Scalars.expected("a file or a folder, and not a pattern", text);
        }
        return checked(text, "the repository");
    }
}
