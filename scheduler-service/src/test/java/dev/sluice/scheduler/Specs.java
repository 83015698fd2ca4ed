package dev.sluice.scheduler;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Container;
import dev.sluice.events.Harvest;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.events.Step;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.settings.Allowance;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.ContainerSettings;
import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public final class Specs {
    private Specs() {}

    public static AttemptSpec of(
            String cluster, SlurmOptions slurm, Duration limit, Map<String, String> env, List<Step> steps) {
        return of(
                cluster,
                Trust.BRANCH,
                slurm,
                new Work(
                        limit,
                        null,
                        Work.DEFAULT_CLEANUP_TIMEOUT,
                        env,
                        steps,
                        List.of(),
                        List.of(),
                        null,
                        Harvest.NONE));
    }

    public static AttemptSpec of(String cluster, Trust trust, SlurmOptions slurm, Work work) {
        Sha sha = new Sha("a".repeat(40));
        var source = new AttemptSpec.Source(URI.create("file:///rocket"), sha, sha);
        return new AttemptSpec(
                new Repository("acme/rocket", null), source, trust, cluster, slurm, work, List.of(), Provision.PLAIN);
    }

    public static ClusterSettings cluster(
            String root, String setup, Map<String, String> env, Optional<ContainerSettings> container) {
        return new ClusterSettings(
                "local",
                ClusterSettings.Type.HOST,
                List.of(),
                Optional.empty(),
                root,
                SlurmOptions.NONE,
                1,
                Allowance.ANY,
                Optional.empty(),
                setup,
                env,
                false,
                1,
                container,
                ClusterSettings.DEFAULT_KEEP_FAILED,
                Optional.empty(),
                Optional.empty());
    }

    public static Work work(List<String> secrets, Container container, Step... steps) {
        return new Work(
                Duration.ofMinutes(10),
                null,
                Work.DEFAULT_CLEANUP_TIMEOUT,
                Map.of(),
                List.of(steps),
                List.of(),
                secrets,
                container,
                Harvest.NONE);
    }

    public static Work work(Harvest harvest, List<String> secrets, List<String> retryOnOutput, Step... steps) {
        return new Work(
                Duration.ofMinutes(10),
                null,
                Work.DEFAULT_CLEANUP_TIMEOUT,
                Map.of(),
                List.of(steps),
                retryOnOutput,
                secrets,
                null,
                harvest);
    }
}
