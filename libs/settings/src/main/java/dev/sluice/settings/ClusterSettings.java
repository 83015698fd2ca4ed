package dev.sluice.settings;

import dev.sluice.slurm.SlurmOptions;
import java.util.List;
import java.util.Optional;

/**
 * @param ssh absent when the cluster is the machine that the services run on
 * @param root an absolute path on the cluster
 * @param slots how many attempts a host runs at once
 */
public record ClusterSettings(
        String name,
        Type type,
        List<String> labels,
        Optional<SshSettings> ssh,
        String root,
        SlurmOptions slurm,
        int slots) {
    public enum Type {
        SLURM,
        HOST
    }
}
