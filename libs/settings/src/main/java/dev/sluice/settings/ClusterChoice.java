package dev.sluice.settings;

import java.util.List;

/** Which clusters a job's runs-on stands for. */
public final class ClusterChoice {
    private ClusterChoice() {}

    /** In order of preference. With no name or label wanted, that is all of them. */
    public static List<ClusterSettings> fitting(List<ClusterSettings> clusters, List<String> wanted) {
        return wanted.isEmpty()
                ? clusters
                : wanted.stream()
                        .flatMap(name -> clusters.stream()
                                .filter(cluster -> cluster.name().equals(name)
                                        || cluster.labels().contains(name)))
                        .distinct()
                        .toList();
    }
}
