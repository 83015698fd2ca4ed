package dev.sluice.scheduler.job;

import dev.sluice.cluster.Helper;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes an attempt's folder and starts its job, in one round trip. */
public final class Launcher {
    private static final int TRIED_BEFORE = 101;
    private static final int CANNOT_STAGE = 102;
    private static final int CLAIMED = 103;

    private final Helper helper;
    private final JobFolders folders;

    public Launcher(Helper helper, JobFolders folders) {
        this.helper = helper;
        this.folders = folders;
    }

    /**
     * @param again whether a look-up has shown that an earlier try made no job
     * @param words what the back end's {@code launch} function takes
     * @param reading makes sense of what that function said
     */
    public Launch launch(Job job, boolean again, List<String> words, Function<Reply, Launch> reading) {
        List<String> arguments = arguments(job, again, words);
        if (arguments.stream().anyMatch(argument -> argument.contains("\0"))) {
            return new Launch.Refused("a step or a variable holds a NUL character, which no shell can take", false);
        }
        Reply reply = helper.call("submit", arguments, JobFolders.CALL_TIME);
        return switch (reply.status()) {
            case TRIED_BEFORE -> new Launch.Unclear("the outcome of an earlier try was never heard");
            case CLAIMED -> new Launch.Accepted(Optional.empty());
            case CANNOT_STAGE -> new Launch.Refused("cannot write the job's files: " + reply.stderr(), true);
            default -> reading.apply(reply);
        };
    }

    /** Takes the claim, unless the job has it. Returns whether there may be a job. */
    public boolean withdraw(AttemptId attempt) {
        Reply reply = helper.call("withdraw", List.of(attempt.toString()), JobFolders.CALL_TIME);
        return !VerbFailure.unlessSucceeded("claiming " + attempt, reply)
                .stdout()
                .equals("untried\n");
    }

    private List<String> arguments(Job job, boolean again, List<String> words) {
        List<String> arguments = new ArrayList<>(List.of(job.attempt().toString(), again ? "again" : "first"));
        addCounted(arguments, words);
        arguments.add(job.workspace());
        addCounted(arguments, variables(job));
        arguments.add(String.valueOf(job.spec().work().steps().size()));
        job.spec().work().steps()
                .forEach(step -> arguments.addAll(List.of(step.name().replaceAll("\\p{Cntrl}", " "), step.run())));
        return arguments;
    }

    private List<String> variables(Job job) {
        Map<String, String> variables = new TreeMap<>(job.spec().work().env());
        variables.put("SLUICE_WORKSPACE", job.workspace());
        variables.put("SLUICE_CONTROL", job.control());
        variables.put("SLUICE_SCRATCH", folders.scratch(job.attempt()));
        return variables.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
    }

    private static void addCounted(List<String> arguments, List<String> more) {
        arguments.add(String.valueOf(more.size()));
        arguments.addAll(more);
    }
}
