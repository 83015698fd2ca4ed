package dev.sluice.admission.run;

import static java.util.stream.Collectors.joining;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Json;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.pipeline.Checkout;
import dev.sluice.pipeline.plan.Resolution;
import dev.sluice.settings.ClusterChoice;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Scalars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a cell runs, within the operator's limits.
 *
 * @param clusters those that the run's repository may use, in order of preference
 * @param secrets the names of the repository's secrets
 */
record Placement(List<ClusterSettings> clusters, Set<String> secrets) {
    static Placement of(Settings settings, Repository repository) {
        return new Placement(
                repository.installation() == null
                        ? List.copyOf(settings.clusters().values())
                        : settings.clustersOf(repository.name()),
                settings.repository(repository.name())
                        .map(entry -> entry.secrets().keySet())
                        .orElse(Set.of()));
    }

    /** Throws {@link IllegalArgumentException}, with the cause, if no cluster takes the cell. */
    AttemptSpec place(RunPlan plan, AttemptId attempt, Resolution.Ready cell, List<Cell> cells) {
        for (String secret : cell.work().secrets()) {
            if (!secrets.contains(secret)) {
                throw new IllegalArgumentException("sluice.yml gives this repository no secret " + secret);
            }
        }
        List<String> refusals = new ArrayList<>();
        for (ClusterSettings cluster : fitting(plan.order(), cell.runsOn())) {
            try {
                return on(cluster, plan, attempt, cell, cells);
            } catch (IllegalArgumentException e) {
                refusals.add(String.valueOf(e.getMessage()));
            }
        }
        throw new IllegalArgumentException(String.join("; ", refusals));
    }

    private List<ClusterSettings> fitting(RunOrder order, List<String> runsOn) {
        String forced = order.choices().cluster();
        List<String> wanted = forced == null ? runsOn : List.of(forced);
        List<ClusterSettings> fitting = ClusterChoice.fitting(clusters, wanted);
        if (fitting.isEmpty()) {
            throw new IllegalArgumentException("this repository may use no cluster with the name or label "
                    + wanted.stream().map(Scalars::quote).collect(joining(" or ")) + "; it may use "
                    + clusters.stream().map(ClusterSettings::name).toList());
        }
        return fitting;
    }

    private static AttemptSpec on(
            ClusterSettings cluster, RunPlan plan, AttemptId attempt, Resolution.Ready cell, List<Cell> cells) {
        RunOrder order = plan.order();
        if (order.trust() == Trust.FORK && !cluster.takesForkCode()) {
            throw new IllegalArgumentException(ClusterSettings.whyNoForkCode(cluster.name()));
        }
        RunPlan.Job job = plan.jobOf(attempt.cell());
        Checkout checkout = plan.plan().checkout();
        Work work = cell.work()
                .withEnv(Map.of(
                        "SLUICE_RUN_ID", order.id().value(),
                        "SLUICE_JOB", job.key(),
                        "SLUICE_ATTEMPT", String.valueOf(attempt.number()),
                        "SLUICE_CELL_INDEX", String.valueOf(plan.indexInJob(attempt.cell())),
                        "SLUICE_SHA", order.event().sha().value(),
                        "SLUICE_EVENT", order.event().name().word(),
                        "SLUICE_PR", Objects.toString(order.event().pr(), ""),
                        "SLUICE_CLUSTER", cluster.name()));
        AttemptSpec spec = new AttemptSpec(
                order.repository(),
                new AttemptSpec.Source(order.gitUrl(), order.event().sha(), order.controlSha()),
                order.trust(),
                cluster.name(),
                cluster.confine(cell.slurm(), work.timeLimit()),
                order.trust() == Trust.FORK ? work.withoutSecrets() : work,
                cells.get(attempt.cell()).suspects().stream()
                        .filter(suspect -> suspect.cluster().equals(cluster.name()))
                        .map(Cell.Suspect::nodes)
                        .toList(),
                new Provision(
                        order.mergeInto(),
                        checkout.submodules(),
                        checkout.sparse(),
                        job.planned().sharesWorkspace(),
                        cell.toolchains(),
                        plan.buildIn(attempt.cell()).map(Build::toolchain).orElse(null),
                        Downloads.of(plan, attempt.cell(), cells)));
        if (Json.write(spec).length > AttemptSpec.MAX_BYTES) {
            throw new IllegalArgumentException("its scripts and variables exceed the limit of 512 kB");
        }
        return spec;
    }

    Placement only(@Nullable String cluster) {
        return new Placement(
                clusters.stream().filter(it -> it.name().equals(cluster)).toList(), secrets);
    }

    /** The clusters that are open to a cell: a build has its own, and the jobs that share a workspace share one. */
    Placement openTo(RunPlan plan, int cell, List<Cell> cells) {
        if (!plan.jobOf(cell).planned().sharesWorkspace()) {
            return plan.buildIn(cell).map(build -> only(build.cluster())).orElse(this);
        }
        return plan.sharingCells()
                .mapToObj(index -> cells.get(index).cluster())
                .filter(Objects::nonNull)
                .findFirst()
                .map(this::only)
                .orElseGet(() -> fittingAllThatShare(plan));
    }

    private Placement fittingAllThatShare(RunPlan plan) {
        return new Placement(
                clusters.stream()
                        .filter(cluster -> only(cluster.name())
                                .obstacle(plan, plan.sharingCells())
                                .isEmpty())
                        .toList(),
                secrets);
    }

    /** Why the run could never pass, as far as that can be told before any job has run. */
    Optional<String> obstacle(RunPlan plan) {
        return obstacle(plan, IntStream.range(0, plan.plannedCells()))
                .or(() -> !clusters.isEmpty()
                                && fittingAllThatShare(plan).clusters().isEmpty()
                        ? Optional.of("No one cluster fits all the jobs that have workspace: shared.")
                        : Optional.empty());
    }

    private Optional<String> obstacle(RunPlan plan, IntStream cells) {
        List<Cell> waiting = Collections.nCopies(plan.plannedCells(), Cell.WAITING);
        for (int index : cells.toArray()) {
            try {
                plan.foreseen(index)
                        .ifPresent(
                                ready -> place(plan, new AttemptId(plan.order().id(), index, 1), ready, waiting));
            } catch (IllegalArgumentException e) {
                return Optional.of("Job " + plan.nameOf(index) + " cannot run: " + e.getMessage() + ".");
            }
        }
        return Optional.empty();
    }
}
