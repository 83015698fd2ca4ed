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
import dev.sluice.slurm.SbatchCall;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class SlurmBackend implements Backend {
    private static final String ARRAY_SCRIPT = HelperScript.resource(SlurmBackend.class, "array-task.sh");

    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w%+,./:=@-]+");

    private final Helper submitting;
    /** Apart, so that no cancel waits for an sbatch. */
    private final Helper cancelling;

    private final Launcher launcher;
    private final Launcher withdrawer;
    private final JobFolders folders;
    private final JobNames names;
    private final Blame blame;

    SlurmBackend(SlurmOptions defaults, Cluster cluster, JobFolders folders, JobNames names) {
        HelperScript script =
                folders.script(HelperScript.of(SlurmBackend.class, "slurm.sh").forSlurm());
        submitting = cluster.helperAfterSetup(script);
        cancelling = cluster.helperAfterSetup(script);
        launcher = new Launcher(submitting, folders);
        withdrawer = new Launcher(cancelling, folders);
        this.folders = folders;
        this.names = names;
        blame = new Blame(defaults);
    }

    @Override
    public void connect() {
        submitting.start();
    }

    @Override
    public void connectForCancels() {
        cancelling.start();
    }

    @Override
    public Pace pace() {
        return Pace.SLURM;
    }

    @Override
    public boolean takesArrays() {
        return true;
    }

    @Override
    public Launch launch(List<Submission> jobs) {
        Submission first = jobs.get(0);
        List<String> arguments = jobs.size() == 1 ? alone(first) : asArray(jobs);
        return launcher.launch(jobs, words(jobs.size() == 1 ? "" : ARRAY_SCRIPT, arguments), reply -> {
            Launch launch = SbatchOutput.read(reply.status(), reply.stdout(), reply.stderr());
            if (!(launch instanceof Launch.Refused refused)) {
                return launch.by(commandLine(arguments));
            }
            boolean plainerMayPass = first.avoiding() || (jobs.size() > 1 && !Blame.isAboutResources(refused.reason()));
            return plainerMayPass
                    ? new Launch.TooFancy()
                    : new Launch.Refused(
                            blame.explain(refused.reason(), first.job().spec()), false);
        });
    }

    private List<String> alone(Submission submission) {
        Job job = submission.job();
        SlurmOptions options = job.spec().slurm();
        SbatchCall call = new SbatchCall(
                submission.avoiding() ? avoiding(job.spec().avoidNodes(), options) : options,
                job.spec().work().timeLimit(),
                job.name(),
                folders.folder(job.attempt()));
        return call.arguments();
    }

    private static SlurmOptions avoiding(List<String> nodes, SlurmOptions options) {
        try {
            return new SlurmOptions(Map.of(SbatchOption.EXCLUDE, String.join(",", nodes))).over(options);
        } catch (IllegalArgumentException tooLongOrNoNodeList) {
            return options;
        }
    }

    private List<String> asArray(List<Submission> jobs) {
        Job first = jobs.get(0).job();
        AttemptId id = first.attempt();
        SbatchCall call = new SbatchCall(
                first.spec().slurm(), first.spec().work().timeLimit(), names.ofArray(id), folders.folder(id));
        List<Integer> cells =
                jobs.stream().map(job -> job.job().attempt().cell()).sorted().toList();
        return call.arrayArguments(cells, folders.path(), id.run() + "-", "-" + id.number());
    }

    private static String commandLine(List<String> arguments) {
        return arguments.stream()
                .map(word -> PLAIN_WORD.matcher(word).matches() ? word : JobFolders.quoted(word))
                .collect(Collectors.joining(" ", "sbatch ", ""));
    }

    private static List<String> words(String arrayScript, List<String> arguments) {
        return Stream.concat(Stream.of(arrayScript), arguments.stream()).toList();
    }

    @Override
    public Map<AttemptId, Claim> withdraw(List<Try> tries) {
        return withdrawer.withdraw(tries);
    }

    @Override
    public void stop(AttemptId attempt) {
        withdrawer.stop(attempt);
    }

    /** Ids come fresh from the names, which also finds a twin, and never a stranger's job under a reused id. */
    @Override
    public void cancel(Set<AttemptId> attempts) {
        List<String> ids = list(cancelling).idsOf(attempts);
        if (!ids.isEmpty()) {
            VerbFailure.unlessSucceeded("scancel", cancelling.call("cancel", ids, JobFolders.CALL_TIME));
        }
    }

    @Override
    public void stopAvoiding(Job job, String id) {
        List<String> arguments =
                List.of(id, job.spec().slurm().get(SbatchOption.EXCLUDE).orElse(""));
        VerbFailure.unlessSucceeded("scontrol", submitting.call("exclude", arguments, JobFolders.CALL_TIME));
    }

    @Override
    public Survey survey(Set<AttemptId> live) {
        return list(submitting);
    }

    private SqueueOutput list(Helper helper) {
        Reply reply = helper.call("survey", List.of(names.prefix()), JobFolders.CALL_TIME);
        return new SqueueOutput(VerbFailure.unlessSucceeded("squeue", reply).stdout(), names);
    }

    @Override
    public String whyHopeless(Job job, String reason) {
        return "the job can never start: Slurm says " + blame.explain(reason, job.spec());
    }
}
