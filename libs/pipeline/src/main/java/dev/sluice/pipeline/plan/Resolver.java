package dev.sluice.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Budget;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.Need;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.pipeline.job.Job;
import dev.sluice.pipeline.toolchain.ToolchainTemplate;
import dev.sluice.pipeline.toolchain.Toolchains;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Expands a job for one of its cells. */
final class Resolver {
    private final Map<String, Job> jobs = new HashMap<>();
    private final Set<String> readingNeeds = new HashSet<>();
    private final Map<String, String> inputVariables = new LinkedHashMap<>();
    private final Bindings run;
    private final Toolchains toolchains;

    Resolver(Pipeline pipeline, Map<String, Datum.Scalar> inputs, Bindings run) {
        this.run = run;
        toolchains = pipeline.toolchains();
        for (Job job : pipeline.jobs()) {
            jobs.put(job.key(), job);
            if (job.usage().readsNeeds()) {
                readingNeeds.add(job.key());
            }
        }
        inputs.forEach((name, value) -> inputVariables.put(Variables.name(Variables.INPUT, name), value.text()));
    }

    Job job(String key) {
        return requireNonNull(jobs.get(key));
    }

    boolean readsNeeds(PlannedCell cell) {
        return readingNeeds.contains(cell.job());
    }

    /** With no needs, it passes over each key that reads them. Throws {@link FaultException}. */
    Resolution resolve(PlannedCell cell, Optional<Map<String, Need>> needs, Budget budget) {
        Job job = job(cell.job());
        Bindings own = run.forCell(cell.combination().values(), budget);
        Bindings bindings =
                needs.filter(known -> readsNeeds(cell)).map(own::withNeeds).orElse(own);
        if (!job.condition().in(bindings).orElse(true)) {
            return new Resolution.Skipped();
        }
        Map<String, String> given = new LinkedHashMap<>(inputVariables);
        given.putAll(cell.combination().variables());
        return job.work()
                .in(bindings, given, cell.script())
                .<Resolution>map(work -> new Resolution.Ready(
                        job.allocation().clusters(bindings),
                        job.allocation().slurm(bindings, cell.script()),
                        work,
                        toolchains.in(
                                own,
                                job.toolchains().stream()
                                        .flatMap(name -> name.in(own).stream())
                                        .toList())))
                .orElseGet(Resolution.Skipped::new);
    }

    /** Throws {@link FaultException}. */
    Optional<Resolution.Ready> build(String toolchain, Budget budget) {
        Bindings own = run.forCell(new Datum.Members(Map.of()), budget);
        return Optional.ofNullable(toolchains.declared().get(toolchain))
                .flatMap(ToolchainTemplate::build)
                .map(build -> new Resolution.Ready(
                        List.of(),
                        build.allocation().slurm(own, Optional.empty()),
                        build.work(own),
                        toolchains.in(own, List.of(toolchain))));
    }
}
