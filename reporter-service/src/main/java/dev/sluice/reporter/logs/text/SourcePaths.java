package dev.sluice.reporter.logs.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the paths that compilers print into paths in the repository. It follows make from folder to folder. */
final class SourcePaths {
    private static final int DEEPEST = 100;
    private static final Pattern WORKSPACE = Pattern.compile("/workspaces/[^/]++/tree(?:/|$)");
    private static final Pattern MAKE =
            Pattern.compile("g?make(?:\\[\\d++])?: (Entering|Leaving) directory [`'‘](/.*)['’]");

    private final Deque<String> folders = new ArrayDeque<>();

    void follow(String line) {
        Matcher make = MAKE.matcher(line);
        if (!make.matches()) {
            return;
        }
        if (make.group(1).equals("Leaving")) {
            folders.removeLastOccurrence(make.group(2));
        } else if (folders.size() < DEEPEST) {
            folders.addLast(make.group(2));
        }
    }

    /** Empty for a file outside the workspace, such as a system header. */
    Optional<String> inRepository(String printed) {
        String path = printed.startsWith("/") || folders.isEmpty() ? printed : folders.getLast() + "/" + printed;
        if (!path.startsWith("/")) {
            // The build folder is unknown, so ../ is taken to lead to the top.
            return joined(names(path).stream().dropWhile(".."::equals).toList());
        }
        String absolute = "/" + String.join("/", names(path));
        Matcher workspace = WORKSPACE.matcher(absolute);
        return workspace.find() ? joined(names(absolute.substring(workspace.end()))) : Optional.empty();
    }

    private static Optional<String> joined(List<String> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(String.join("/", names));
    }

    /** Not through Path, which refuses names that the JVM's locale cannot encode. */
    private static List<String> names(String path) {
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.split("/", -1)) {
            if (name.equals("..") && !names.isEmpty() && !names.getLast().equals("..")) {
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.addLast(name);
            }
        }
        return List.copyOf(names);
    }
}
