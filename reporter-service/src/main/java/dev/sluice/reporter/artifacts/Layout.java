package dev.sluice.reporter.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of one archive, and the rules that make it safe to unpack. Each check gives its objection, if any. */
final class Layout {
    static final int MAX_PATH_BYTES = 1_024;
    private static final int MAX_NAME_BYTES = 255;

    /** In this order all that is below a path comes right after it. */
    private final NavigableMap<String, Member> members = new TreeMap<>(Layout::compareByNames);

    /** Without the empty and dot names that mean nothing. A leading slash stays. */
    static String tidy(String path) {
        String names = Stream.of(path.split("/"))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .collect(Collectors.joining("/"));
        return path.startsWith("/") ? "/" + names : names;
    }

    /** Where a link leads, as a path in the archive. Empty if that is outside, or depends on what the names are. */
    static Optional<String> destination(String path, String link) {
        Deque<String> names = new ArrayDeque<>(List.of(path.split("/")));
        names.removeLast();
        boolean descending = false;
        for (String name : tidy(link).split("/", -1)) {
            if (!name.equals("..")) {
                names.add(name);
                descending = true;
            } else if (descending || names.pollLast() == null) {
                return Optional.empty();
            }
        }
        return link.isEmpty() || link.startsWith("/") ? Optional.empty() : Optional.of(tidy(String.join("/", names)));
    }

    Optional<String> objectionTo(String path, @Nullable String link) {
        return objectionToPath(path)
                .or(() -> objectionToPlace(path))
                .or(() -> link == null ? Optional.empty() : objectionToLink(path, link));
    }

    void add(Member member) {
        members.put(member.path(), member);
    }

    int size() {
        return members.size();
    }

    Collection<Member> members() {
        return members.values();
    }

    /** Only once all members are known. Returns those that it has removed. */
    List<Member> removeLinksThroughLinks() {
        List<Member> indirect = members.values().stream()
                .filter(member -> Optional.ofNullable(member.link())
                        .flatMap(link -> destination(member.path(), link))
                        .flatMap(this::above)
                        .filter(folder -> folder.link() != null)
                        .isPresent())
                .toList();
        indirect.forEach(member -> members.remove(member.path()));
        return indirect;
    }

    private static Optional<String> objectionToPath(String path) {
        List<String> names = List.of(path.split("/"));
        if (path.isEmpty() || path.indexOf('\0') >= 0) {
            return Optional.of("no valid name");
        }
        if (path.startsWith("/") || names.contains("..")) {
            return Optional.of("outside the workspace");
        }
        if (names.stream().anyMatch(".git"::equalsIgnoreCase)) {
            return Optional.of("a path with .git");
        }
        if (bytesOf(path) > MAX_PATH_BYTES || names.stream().anyMatch(name -> bytesOf(name) > MAX_NAME_BYTES)) {
            return Optional.of("a path of over " + MAX_PATH_BYTES + " bytes, or a name of over " + MAX_NAME_BYTES);
        }
        return Optional.empty();
    }

    private Optional<String> objectionToPlace(String path) {
        String next = members.ceilingKey(path);
        if (path.equals(next)) {
            return Optional.of("a second file of this name");
        }
        if (next != null && next.startsWith(path + "/")) {
            return Optional.of("the name of a folder");
        }
        return above(path).map(member -> member.link() == null ? "below a file" : "below a link");
    }

    private static Optional<String> objectionToLink(String path, String link) {
        Optional<String> destination = destination(path, link);
        if (destination.isEmpty()) {
            return Optional.of("a link that may lead outside");
        }
        if (bytesOf(link) > MAX_PATH_BYTES) {
            return Optional.of("a link of over " + MAX_PATH_BYTES + " bytes");
        }
        return destination
                .filter(inside -> !inside.isEmpty())
                .flatMap(Layout::objectionToPath)
                .map(fault -> "a link to " + fault);
    }

    private Optional<Member> above(String path) {
        return Optional.ofNullable(members.lowerEntry(path))
                .map(Map.Entry::getValue)
                .filter(member -> path.startsWith(member.path() + "/"));
    }

    private static int compareByNames(String one, String other) {
        for (int i = 0; i < Math.min(one.length(), other.length()); i++) {
            char mine = one.charAt(i);
            char its = other.charAt(i);
            if (mine != its) {
                return Integer.compare(mine == '/' ? -1 : mine, its == '/' ? -1 : its);
            }
        }
        return Integer.compare(one.length(), other.length());
    }

    private static int bytesOf(String text) {
        return text.getBytes(UTF_8).length;
    }
}
