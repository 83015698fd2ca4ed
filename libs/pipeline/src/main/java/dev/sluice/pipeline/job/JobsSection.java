package dev.sluice.pipeline.job;

import static java.util.stream.Collectors.toMap;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Budget;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.expression.InnerPath;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Shape;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.pipeline.input.Inputs;
import dev.sluice.pipeline.matrix.Combination;
import dev.sluice.pipeline.matrix.Matrix;
import dev.sluice.pipeline.matrix.MatrixSection;
import dev.sluice.pipeline.toolchain.Toolchains;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the jobs: map of a pipeline. */
public final class JobsSection {
    /** In a whole run. */
    public static final int MAX_CELLS = 2_000;

    public static final String TOO_MANY_CELLS = "the jobs have more than the limit of 2,000 cells in all";

    private static final int MAX_JOBS = 100;

    private final Scope scope;
    private final Inputs inputs;
    private final Env pipelineEnv;
    private final Toolchains toolchains;
    private final Budget budget = Budget.forRun();
    private int knownCells;

    public JobsSection(Scope scope, Inputs inputs, Env pipelineEnv, Toolchains toolchains) {
        this.toolchains = toolchains;
        this.scope = scope;
        this.inputs = inputs;
        this.pipelineEnv = pipelineEnv;
    }

    public List<Job> read(Value section) {
        List<Value.Entry> entries = section.entries();
        if (section.isMap() && (entries.isEmpty() || entries.size() > MAX_JOBS)) {
            section.fault("a pipeline has from 1 to " + MAX_JOBS + " jobs");
            return List.of();
        }
        List<String> keys = entries.stream().map(Value.Entry::name).toList();
        Map<String, Job> jobs = new LinkedHashMap<>();
        for (Value.Entry entry : entries) {
            entry.key().as(Variables::key);
            entry.value().object(fields -> job(entry.name(), fields, keys)).ifPresent(job -> jobs.put(job.key(), job));
        }
        Cycles.report(
                entries,
                jobs.values().stream().collect(toMap(Job::key, job -> job.flow().needs())));
        jobs.values().forEach(job -> checkDownloads(job, jobs, section));
        return List.copyOf(jobs.values());
    }

    private static void checkDownloads(Job job, Map<String, Job> jobs, Value section) {
        for (DownloadItem item : job.downloads()) {
            Job source = jobs.get(item.job());
            if (source != null
                    && job.flow().needs().contains(item.job())
                    && !source.work().keepsArtifacts()) {
                section.report(item.origin().fault("job '" + item.job() + "' has no artifacts: to download"));
            }
        }
    }

    private Job job(String key, Fields job, List<String> keys) {
        Flow flow = Flow.read(job, scope, keys);
        Value section = job.get("matrix");
        int faultsBefore = section.faultCount();
        Matrix matrix = MatrixSection.read(section, scope);
        boolean sound = section.faultCount() == faultsBefore;
        Set<String> taken = new HashSet<>(inputs.variables());
        if (sound && matrix.isConstant()) {
            tryOut(matrix, section)
                    .forEach(cell -> taken.addAll(cell.variables().keySet()));
        }
        // A matrix that cannot be read is one fault, not one more for each use of it.
        boolean misplaced = KeyHabits.refuseStrategy(job);
        Scope ofName = scope.withMatrix(sound && !misplaced ? matrix.shape() : Shape.ANY);
        Scope ofCell = ofName.withNeeds(flow.needs());
        Allocation allocation = Allocation.read(job, ofCell);
        Retry retry = Retry.read(job.get("retry"));
        return new Job(
                key,
                ofName.setting(job.get("name"), Variables::value),
                flow,
                matrix,
                ofCell.condition(job.get("if")),
                allocation,
                retry,
                ofName.setting(job.get("script"), path -> InnerPath.checked(path, "the repository")),
                job.get("toolchains").items().stream()
                        .map(name -> ofName.setting(name, toolchains::checkedName))
                        .toList(),
                job.get("workspace").oneOf(Job.Workspace.class).orElse(Job.Workspace.OWN),
                DownloadItem.read(job.get("download"), ofName, flow.needs()),
                new WorkTemplate(job, ofCell, pipelineEnv, taken, allocation, retry),
                ofCell.usage());
    }

    /** Cells that are the same in every run are built now, so that their faults show with the file's others. */
    private List<Combination> tryOut(Matrix matrix, Value section) {
        if (knownCells > MAX_CELLS || budget.isSpent()) {
            return List.of();
        }
        try {
            List<Combination> cells = matrix.cells(Bindings.none(budget), path -> Optional.empty());
            knownCells += cells.size();
            if (knownCells > MAX_CELLS) {
                section.fault(TOO_MANY_CELLS);
            }
            return cells;
        } catch (FaultException e) {
            e.faults().forEach(section::report);
            return List.of();
        }
    }
}
