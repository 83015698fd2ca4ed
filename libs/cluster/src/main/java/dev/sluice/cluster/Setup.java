package dev.sluice.cluster;

import dev.sluice.settings.ClusterSettings;
import java.util.stream.Collectors;

/**
 * What bootstrap.sh runs before it becomes a helper. Both are bash.
 *
 * @param variables sets the cluster's env
 * @param lines the cluster's setup
 */
record Setup(String variables, String lines) {
    static final Setup NONE = new Setup("", "");

    static Setup of(ClusterSettings cluster) {
        return new Setup(
                cluster.env().entrySet().stream()
                        .map(variable -> "export " + variable.getKey() + "='"
                                + variable.getValue().replace("'", "'\\''") + "'\n")
                        .collect(Collectors.joining()),
                cluster.setup().strip());
    }
}
