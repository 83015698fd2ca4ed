package dev.sluice.provisioner.source;

import dev.sluice.events.Repository;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a submodule's URL as the name of a repository. The URL itself is never called. */
final class SubmoduleUrl {
    private static final Pattern WITH_SCHEME =
            Pattern.compile("(?i)(?:https?|ssh|git)://(?:[^/]*@)?(?<host>[^/:@]+)(?::\\d+)?/(?<path>.*)");
    private static final Pattern LIKE_SCP = Pattern.compile("(?:[^/@:]+@)?(?<host>[^/:@]+):(?!//)/?(?<path>.*)");

    private SubmoduleUrl() {}

    /**
     * Returns OWNER/REPO. No message quotes the URL, which may hold a password.
     *
     * @param parent OWNER/REPO of the repository that declares it
     * @param github the only host allowed
     */
    static String repository(String url, String parent, String github) {
        String path = url.startsWith("../") || url.startsWith("./") ? resolve(parent, url) : pathOn(github, url);
        String name = path.replaceFirst("(\\.git)?/?$", "");
        if (!Repository.isName(name)) {
            throw namesNone(github);
        }
        return name;
    }

    private static String resolve(String parent, String relative) {
        Deque<String> parts = new ArrayDeque<>(List.of(parent.split("/", -1)));
        for (String part : relative.split("/", -1)) {
            if (part.equals("..")) {
                if (parts.pollLast() == null) {
                    return "";
                }
            } else if (!part.equals(".") && !part.isEmpty()) {
                parts.addLast(part);
            }
        }
        return String.join("/", parts);
    }

    private static String pathOn(String github, String url) {
        Matcher parts = Stream.of(WITH_SCHEME, LIKE_SCP)
                .map(form -> form.matcher(url))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(() -> namesNone(github));
        if (!parts.group("host").equalsIgnoreCase(github)) {
            throw new Obstacle(
                    Outlook.LASTING,
                    "It is on " + parts.group("host") + ", and Sluice fetches only from " + github + ".");
        }
        return parts.group("path");
    }

    private static Obstacle namesNone(String github) {
        return new Obstacle(Outlook.LASTING, "Its url names no repository on " + github + ".");
    }
}
