package dev.sluice.scheduler.backend;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.backend.Backend.Pace;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Launcher;
import dev.sluice.scheduler.job.Submission;
import dev.sluice.scheduler.job.Try;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.JobEnd;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

final class HostBackend implements Backend {
    private final Helper helper;
    private final Launcher launcher;

    HostBackend(Cluster cluster, JobFolders folders) {
        helper = cluster.helper(folders.script(HelperScript.of(HostBackend.class, "host.sh")));
        launcher = new Launcher(helper, folders);
    }

    @Override
    public void connect() {
        helper.start();
    }

    @Override
    public Pace pace() {
        return Pace.HOST;
    }

    @Override
    public Launch launch(List<Submission> jobs) {
        Job job = jobs.get(0).job();
        // To timeout, zero means no limit.
        String seconds =
                String.valueOf(Math.max(1, job.spec().work().timeLimit().toSeconds()));
        return launcher.launch(
                jobs,
                List.of(seconds),
                reply -> reply.succeeded()
                        ? new Launch.Accepted(Optional.empty())
                        : new Launch.Refused("cannot start the job: " + reply.stderr(), false));
    }

    @Override
    public Map<AttemptId, Claim> withdraw(List<Try> tries) {
        return launcher.withdraw(tries);
    }

    @Override
    public void stop(AttemptId attempt) {
        launcher.stop(attempt);
    }

    @Override
    public void cancel(Set<AttemptId> attempts) {
        attempts.forEach(attempt -> call("cancel", Set.of(attempt)));
    }

    @Override
    public Survey survey(Set<AttemptId> live) {
        Set<String> alive = call("survey", live).stdout().lines().collect(Collectors.toSet());
        return (attempt, job) -> alive.contains(attempt.toString())
                ? new Survey.Running(Optional.empty(), false)
                : new Survey.Absent(new JobEnd(JobEnd.Cause.DIED, "its process is gone"));
    }

    private Reply call(String verb, Set<AttemptId> attempts) {
        List<String> ids = attempts.stream().map(AttemptId::toString).toList();
        return VerbFailure.unlessSucceeded(verb, helper.call(verb, ids, JobFolders.CALL_TIME));
    }
}
