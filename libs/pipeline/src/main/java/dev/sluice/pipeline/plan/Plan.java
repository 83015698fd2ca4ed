package dev.sluice.pipeline.plan;

import dev.sluice.pipeline.Checkout;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.expression.Budget;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.Need;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a pipeline does for one event. The same arguments always give the same plan. */
public final class Plan {
    private final Duration timeout;
    private final Optional<Group> group;
    private final Checkout checkout;
    private final List<PlannedJob> jobs;
    private final List<PlannedCell> cells;
    private final Resolver resolver;

    Plan(
            Duration timeout,
            Optional<Group> group,
            Checkout checkout,
            List<PlannedJob> jobs,
            List<PlannedCell> cells,
            Resolver resolver) {
        this.timeout = timeout;
        this.group = group;
        this.checkout = checkout;
        this.jobs = jobs;
        this.cells = cells;
        this.resolver = resolver;
    }

    /**
     * Throws {@link PlanFailure} for all that can be told before any job has run.
     *
     * @param inputs the trigger's, with the caller's over them
     * @param files reads a file of the tested commit
     */
    public static Plan of(
            Pipeline pipeline,
            EventFacts event,
            Map<String, String> inputs,
            Optional<String> jobFilter,
            Function<String, Optional<byte[]>> files) {
        return new Planning(pipeline, files).plan(event, inputs, jobFilter);
    }

    public Duration timeout() {
        return timeout;
    }

    public Optional<Group> group() {
        return group;
    }

    /** In the file's order. Each has at least one cell. */
    public List<PlannedJob> jobs() {
        return jobs;
    }

    /** Grouped by job. */
    public List<PlannedCell> cells() {
        return cells;
    }

    public boolean dependsOnNeeds(PlannedCell cell) {
        return resolver.readsNeeds(cell);
    }

    /** @param needs how the jobs ended that the cell's job needs */
    public Resolution resolve(PlannedCell cell, Map<String, Need> needs) {
        try {
            return resolver.resolve(cell, Optional.of(needs), Budget.forRun());
        } catch (FaultException e) {
            return new Resolution.Invalid(e.faults().get(0).toString());
        }
    }

    public Checkout checkout() {
        return checkout;
    }

    /** The job that builds a toolchain, if it is one that is built. */
    public Optional<Resolution.Ready> build(String toolchain) {
        return resolver.build(toolchain, Budget.forRun());
    }
}
