package dev.sluice.scheduler.attempt;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Json;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.judge.Verdict;
import jakarta.persistence.Embeddable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an attempt is to run: its job's name, and as JSON what admission and the provisioner have said. */
@Embeddable
class Brief {
    private String jobName = "";

    private byte @Nullable [] spec;
    /** The provisioner's WorkspaceReady. */
    private byte @Nullable [] workspace;

    /** Set if the provisioner ended it. */
    private byte @Nullable [] workspaceVerdict;

    protected Brief() {}

    Brief(String jobName) {
        this.jobName = jobName;
    }

    /** Returns whether it is the first request. */
    boolean request(AttemptSpec requested) {
        if (spec != null) {
            return false;
        }
        spec = Json.write(requested);
        return true;
    }

    void provide(WorkspaceReady ready) {
        workspace = Json.write(ready);
    }

    void end(Verdict verdict) {
        workspaceVerdict = Json.write(verdict);
    }

    Optional<Verdict> verdict() {
        return Optional.ofNullable(workspaceVerdict).map(json -> Json.read(json, Verdict.class));
    }

    boolean isComplete() {
        return spec != null && workspace != null;
    }

    Job job(AttemptId id) {
        WorkspaceReady ready = Json.read(requireNonNull(workspace), WorkspaceReady.class);
        return new Job(id, jobName, spec(), ready.path(), ready.control(), ready.env(), ready.mounts());
    }

    Work work() {
        return spec().work();
    }

    private AttemptSpec spec() {
        return Json.read(requireNonNull(spec), AttemptSpec.class);
    }
}
