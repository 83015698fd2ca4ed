package dev.sluice.scheduler.job;

import dev.sluice.cluster.Helper;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        List<String> arguments;
        try {
            arguments = arguments(job, again, words);
        } catch (Unrunnable e) {
            return new Launch.Refused(e.getMessage(), false);
        }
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

    /** Takes the claim, unless the job has it. */
    public Claim withdraw(AttemptId attempt) {
        return Claim.valueOf(call("withdraw", attempt).stdout().strip());
    }

    /** Tells a running job to go on to its always steps. It may be repeated. */
    public void stop(AttemptId attempt) {
        call("stop", attempt);
    }

    private Reply call(String verb, AttemptId attempt) {
        return VerbFailure.unlessSucceeded(
                verb + " " + attempt, helper.call(verb, List.of(attempt.toString()), JobFolders.CALL_TIME));
    }

    private List<String> arguments(Job job, boolean again, List<String> words) throws Unrunnable {
        List<String> arguments = new ArrayList<>(List.of(job.attempt().toString(), again ? "again" : "first"));
        Plan.addList(arguments, words);
        arguments.addAll(folders.contents(job));
        return arguments;
    }
}
