package dev.sluice.junit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where in the repository a test failed. */
final class Places {
    private static final int MAX_PATH = 1_000;
    private static final String PATH_AND_LINE = "([^\\s:…>][^:\\n…]{0,999}\\.\\w{1,10}):(\\d{1,9})";

    /** As GoogleTest and Rust print it. The first is the cause. */
    private static final Pattern FIRST =
            Pattern.compile("(?m)(?:^(?!E  |thread ')|panicked at )" + PATH_AND_LINE + "(?:$|: Failure$|:\\d+:?$)");

    /** A frame of pytest's traceback. The last is the innermost. */
    private static final Pattern FRAME = Pattern.compile("(?m)^(?!E  )" + PATH_AND_LINE + ":(?: |$)");

    private final String workspace;

    record Place(String file, @Nullable Integer line) {}

    Places(String workspace) {
        this.workspace = workspace.endsWith("/") ? workspace : workspace + "/";
    }

    Optional<Place> in(String details) {
        String text = details.replace(workspace, "");
        return all(FIRST, text).findFirst().or(() -> all(FRAME, text).reduce((outer, inner) -> inner));
    }

    private Stream<Place> all(Pattern pattern, String text) {
        return pattern.matcher(text).results().flatMap(found -> at(found.group(1), found.group(2)).stream());
    }

    /** Empty for a file outside the workspace, or of an installed package. */
    Optional<Place> at(String path, String line) {
        String relative = path.startsWith(workspace) ? path.substring(workspace.length()) : path;
        if (relative.startsWith("/") || relative.length() > MAX_PATH || relative.contains("site-packages/")) {
            return Optional.empty();
        }
        Deque<String> names = new ArrayDeque<>();
        for (String name : relative.split("/", -1)) {
            if (name.equals("..")) {
                if (names.pollLast() == null) {
                    return Optional.empty();
                }
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        Integer number = line.matches("[1-9]\\d{0,8}") ? Integer.valueOf(line) : null;
        return names.isEmpty() ? Optional.empty() : Optional.of(new Place(String.join("/", names), number));
    }
}
