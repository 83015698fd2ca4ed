package dev.sluice.admission.intake;

import dev.sluice.admission.run.RunPlan;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Json;
import dev.sluice.events.RunInfo;
import dev.sluice.events.Sha;
import dev.sluice.pipeline.Job;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ClusterSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a pipeline into a run's plan. */
final class Planner {
    private Planner() {}

    /**
     * Throws a {@link Refusal} if a job fits none of the clusters.
     *
     * @param clusters those that the run may use, in order of preference
     * @param forced whether every job goes to the first of them, whatever its runs-on
     */
    static RunPlan plan(
            Occasion occasion,
            Pipelines.Found found,
            Pipeline pipeline,
            List<ClusterSettings> clusters,
            boolean forced) {
        Sha sha = occasion.commit().sha();
        AttemptSpec.Source source = new AttemptSpec.Source(occasion.source().gitUrl(), sha, sha);
        List<RunPlan.Cell> cells = new ArrayList<>();
        for (Job job : pipeline.jobs()) {
            ClusterSettings cluster = place(job.key(), forced ? List.of() : job.runsOn(), clusters);
            Map<String, String> env = new LinkedHashMap<>(pipeline.env());
            env.putAll(job.env());
            AttemptSpec spec = new AttemptSpec(
                    occasion.source().repository(),
                    source,
                    cluster.name(),
                    job.slurm().over(cluster.slurm()),
                    job.timeLimit(),
                    env,
                    job.steps());
            if (Json.write(spec).length > AttemptSpec.MAX_BYTES) {
                throw Refusal.unprocessable(
                        "The scripts and variables of job " + job.key() + " exceed the limit of 512 kB.");
            }
            cells.add(new RunPlan.Cell(job.key(), job.key(), job.needs(), spec));
        }
        List<RunInfo.Job> jobs = pipeline.jobs().stream()
                .map(job -> new RunInfo.Job(job.key(), 1))
                .toList();
        return new RunPlan(occasion.newRun(found, jobs), cells);
    }

    private static ClusterSettings place(String job, List<String> runsOn, List<ClusterSettings> clusters) {
        Stream<ClusterSettings> fitting = runsOn.isEmpty()
                ? clusters.stream()
                : runsOn.stream()
                        .flatMap(wanted -> clusters.stream()
                                .filter(cluster -> cluster.name().equals(wanted)
                                        || cluster.labels().contains(wanted)));
        return fitting.findFirst()
                .orElseThrow(() -> Refusal.unprocessable("Job " + job + " has runs-on: " + runsOn
                        + ", but no cluster that this repository may use has such a name or label. It may use "
                        + clusters.stream().map(ClusterSettings::name).toList() + "."));
    }
}
