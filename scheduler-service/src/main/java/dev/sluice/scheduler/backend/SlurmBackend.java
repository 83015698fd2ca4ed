package dev.sluice.scheduler.backend;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.backend.Backend.Pace;
import dev.sluice.scheduler.backend.Backend.Presence;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Launcher;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.slurm.SbatchCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

final class SlurmBackend implements Backend {
    private final Helper helper;
    private final Launcher launcher;
    private final JobFolders folders;
    private final JobNames names;

    SlurmBackend(Cluster cluster, JobFolders folders, JobNames names) {
        helper = cluster.helperAfterSetup(folders.script(HelperScript.of(SlurmBackend.class, "slurm.sh")));
        launcher = new Launcher(helper, folders);
        this.folders = folders;
        this.names = names;
    }

    @Override
    public void connect() {
        helper.start();
    }

    @Override
    public OptionalInt slots() {
        return OptionalInt.empty();
    }

    @Override
    public Pace pace() {
        return Pace.SLURM;
    }

    @Override
    public Launch launch(Job job, boolean again) {
        SbatchCall call = new SbatchCall(
                job.spec().slurm(), job.spec().work().timeLimit(), job.name(), folders.folder(job.attempt()));
        return launcher.launch(
                job,
                again,
                call.arguments(),
                reply -> SbatchOutput.read(reply.status(), reply.stdout(), reply.stderr()));
    }

    @Override
    public Claim withdraw(AttemptId attempt) {
        return launcher.withdraw(attempt);
    }

    @Override
    public void stop(AttemptId attempt) {
        launcher.stop(attempt);
    }

    @Override
    public void cancel(Job job) {
        VerbFailure.unlessSucceeded("scancel", helper.call("cancel", List.of(job.name()), JobFolders.CALL_TIME));
    }

    @Override
    public Map<AttemptId, Presence> survey(List<Job> jobs) {
        Reply reply = helper.call("survey", List.of(names.prefix()), JobFolders.CALL_TIME);
        Map<String, Presence> byName =
                SqueueOutput.read(VerbFailure.unlessSucceeded("squeue", reply).stdout());
        Map<AttemptId, Presence> found = new HashMap<>();
        jobs.forEach(job ->
                Optional.ofNullable(byName.get(job.name())).ifPresent(presence -> found.put(job.attempt(), presence)));
        return found;
    }

    @Override
    public JobEnd vanished() {
        return new JobEnd(JobEnd.Cause.UNEXPLAINED, "Slurm no longer knows it");
    }
}
