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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

final class HostBackend implements Backend {
    private final Helper helper;
    private final Launcher launcher;
    private final int slots;

    HostBackend(Cluster cluster, JobFolders folders, int slots) {
        helper = cluster.helper(folders.script(HelperScript.of(HostBackend.class, "host.sh")));
        launcher = new Launcher(helper, folders);
        this.slots = slots;
    }

    @Override
    public void connect() {
        helper.start();
    }

    @Override
    public OptionalInt slots() {
        return OptionalInt.of(slots);
    }

    @Override
    public Pace pace() {
        return Pace.HOST;
    }

    @Override
    public Launch launch(Job job, boolean again) {
        // To timeout, zero means no limit.
        String seconds =
                String.valueOf(Math.max(1, job.spec().work().timeLimit().toSeconds()));
        return launcher.launch(
                job,
                again,
                List.of(seconds),
                reply -> reply.succeeded()
                        ? new Launch.Accepted(Optional.empty())
                        : new Launch.Refused("cannot start the job: " + reply.stderr(), false));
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
        call("cancel", List.of(job));
    }

    @Override
    public Map<AttemptId, Presence> survey(List<Job> jobs) {
        return call("survey", jobs)
                .stdout()
                .lines()
                .collect(Collectors.toMap(
                        AttemptId::fromString, id -> new Presence(Optional.empty(), Optional.empty())));
    }

    @Override
    public JobEnd vanished() {
        return new JobEnd(JobEnd.Cause.DIED, "its process is gone");
    }

    private Reply call(String verb, List<Job> jobs) {
        List<String> ids = jobs.stream().map(job -> job.attempt().toString()).toList();
        return VerbFailure.unlessSucceeded(verb, helper.call(verb, ids, JobFolders.CALL_TIME));
    }
}
