package dev.sluice.github;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The least that the App must be given. */
public final class AppNeeds {
    public static final String WEBHOOK_PATH = "/webhooks/github";

    /** Issues and merge queues are never read, but GitHub sends their events only to those who may. */
    public static final SortedMap<String, String> PERMISSIONS = Collections.unmodifiableSortedMap(new TreeMap<>(Map.of(
            "checks", "write",
            "contents", "read",
            "issues", "read",
            "merge_queues", "read",
            "metadata", "read",
            "pull_requests", "write")));

    /** check_run and check_suite come with the permission to write checks. */
    public static final List<String> EVENTS = List.of("issue_comment", "merge_group", "pull_request", "push");

    private AppNeeds() {}

    /** The names of the permissions that these fall short of. */
    public static List<String> lacking(Map<String, String> held) {
        List<String> levels = List.of("read", "write", "admin");
        return PERMISSIONS.entrySet().stream()
                .filter(needed ->
                        levels.indexOf(held.getOrDefault(needed.getKey(), "")) < levels.indexOf(needed.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
