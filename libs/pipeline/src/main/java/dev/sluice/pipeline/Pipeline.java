package dev.sluice.pipeline;

import dev.sluice.events.Trigger;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A valid pipeline file.
 *
 * @param key the file's name without its ending
 * @param name the name of its check
 * @param jobs in the file's order
 */
public record Pipeline(String key, String name, Set<Trigger> on, Map<String, String> env, List<Job> jobs) {}
