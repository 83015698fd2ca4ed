package dev.sluice.events;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cell does in its allocation, as literals.
 *
 * @param cleanupTimeout how long the always steps have, together, after a cancel or at the time limit
 * @param env every variable that admission knows; the scheduler adds those that name places on the cluster
 * @param retryOnOutput texts that, in the log of a failure, show that the cluster was at fault
 * @param secrets only their names; the scheduler has the values
 */
public record Work(
        Duration timeLimit,
        @Nullable Duration queueTimeout,
        Duration cleanupTimeout,
        Map<String, String> env,
        List<Step> steps,
        List<String> retryOnOutput,
        List<String> secrets,
        @Nullable Container container,
        Harvest harvest) {

    public static final Duration DEFAULT_TIME_LIMIT = Duration.ofHours(1);
    public static final Duration DEFAULT_CLEANUP_TIMEOUT = Duration.ofMinutes(2);

    public static Work of(List<Step> steps) {
        return new Work(
                DEFAULT_TIME_LIMIT,
                null,
                DEFAULT_CLEANUP_TIMEOUT,
                Map.of(),
                steps,
                List.of(),
                List.of(),
                null,
                Harvest.NONE);
    }

    /** The added variables win. */
    public Work withEnv(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(env);
        all.putAll(more);
        return new Work(
                timeLimit, queueTimeout, cleanupTimeout, all, steps, retryOnOutput, secrets, container, harvest);
    }

    public Work withoutSecrets() {
        return new Work(
                timeLimit, queueTimeout, cleanupTimeout, env, steps, retryOnOutput, List.of(), container, harvest);
    }

    public static String checkedVariable(String name) {
        if (!name.matches("(?!SLUICE_)[A-Za-z_]\\w{0,199}")) {
            throw new IllegalArgumentException("expected a variable's name that does not start with SLUICE_");
        }
        return name;
    }
}
