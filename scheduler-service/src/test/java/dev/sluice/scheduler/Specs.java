package dev.sluice.scheduler;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.events.Step;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.slurm.SlurmOptions;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

public final class Specs {
    private Specs() {}

    public static AttemptSpec of(
            String cluster, SlurmOptions slurm, Duration limit, Map<String, String> env, List<Step> steps) {
        return of(
                cluster,
                Trust.BRANCH,
                slurm,
                new Work(limit, null, Work.DEFAULT_CLEANUP_TIMEOUT, env, steps, List.of(), List.of(), null));
    }

    public static AttemptSpec of(String cluster, Trust trust, SlurmOptions slurm, Work work) {
        Sha sha = new Sha("a".repeat(40));
        var source = new AttemptSpec.Source(URI.create("file:///rocket"), sha, sha);
        return new AttemptSpec(new Repository("acme/rocket", null), source, trust, cluster, slurm, work, List.of());
    }
}
