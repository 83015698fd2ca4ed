package dev.sluice.admission.run;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.RunInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a run is to do. It is fixed when the run is admitted. */
public record RunPlan(RunInfo info, List<Cell> cells) {
    /** @param needs the keys of the jobs that must pass first */
    public record Cell(String job, String name, List<String> needs, AttemptSpec spec) {}

    /** The cell's spec, with the variables that tell a script which attempt it is. */
    AttemptSpec specOf(AttemptId attempt) {
        Cell cell = cells.get(attempt.cell());
        AttemptSpec spec = cell.spec();
        Map<String, String> env = new LinkedHashMap<>(spec.env());
        env.put("SLUICE_RUN_ID", info.id().value());
        env.put("SLUICE_JOB", cell.job());
        env.put("SLUICE_ATTEMPT", String.valueOf(attempt.number()));
        env.put("SLUICE_CELL_INDEX", "0");
        env.put("SLUICE_SHA", info.sha().value());
        env.put("SLUICE_EVENT", info.trigger().word());
        env.put("SLUICE_PR", Objects.toString(info.pr(), ""));
        env.put("SLUICE_CLUSTER", spec.cluster());
        return new AttemptSpec(
                spec.repository(), spec.source(), spec.cluster(), spec.slurm(), spec.timeLimit(), env, spec.steps());
    }
}
