package dev.sluice.scheduler.job;

import dev.sluice.cluster.Helper;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes attempts' folders and starts their job or job array, in one round trip. */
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
     * @param words what the back end's {@code launch} function takes
     * @param reading makes sense of what that function said
     */
    public Launch launch(List<Submission> jobs, List<String> words, Function<Reply, Launch> reading) {
        List<String> arguments = new ArrayList<>();
        Plan.addList(arguments, words);
        try {
            for (Submission job : jobs) {
                Plan.addList(arguments, arguments(job.job(), job.tryNumber()));
            }
        } catch (Unrunnable e) {
            // Alone, each gets its own answer.
            return jobs.size() > 1 ? new Launch.TooFancy() : new Launch.Refused(e.getMessage(), false);
        }
        Reply reply = helper.call("submit", arguments, JobFolders.CALL_TIME);
        return switch (reply.status()) {
            case TRIED_BEFORE -> new Launch.Unclear("the outcome of an earlier try was never heard");
            case CLAIMED -> new Launch.Accepted(Optional.empty());
            case CANNOT_STAGE -> new Launch.Refused("cannot write the job's files: " + reply.stderr(), true);
            default -> reading.apply(reply);
        };
    }

    /** Takes each claim, unless its job has it. */
    public Map<AttemptId, Claim> withdraw(List<Try> tries) {
        List<String> arguments = tries.stream()
                .flatMap(each -> Stream.of(each.attempt().toString(), String.valueOf(each.number())))
                .toList();
        List<String> claims = VerbFailure.unlessSucceeded(
                        "withdraw", helper.call("withdraw", arguments, JobFolders.CALL_TIME))
                .stdout()
                .lines()
                .toList();
        return IntStream.range(0, tries.size())
                .boxed()
                .collect(Collectors.toMap(
                        index -> tries.get(index).attempt(), index -> Claim.valueOf(claims.get(index))));
    }

    /** Tells a running job to go on to its always steps. It may be repeated. */
    public void stop(AttemptId attempt) {
        call("stop", attempt);
    }

    private Reply call(String verb, AttemptId attempt) {
        return VerbFailure.unlessSucceeded(
                verb + " " + attempt, helper.call(verb, List.of(attempt.toString()), JobFolders.CALL_TIME));
    }

    private List<String> arguments(Job job, int tryNumber) throws Unrunnable {
        List<String> arguments = new ArrayList<>(List.of(job.attempt().toString(), String.valueOf(tryNumber)));
        arguments.addAll(folders.contents(job));
        if (arguments.stream().anyMatch(argument -> argument.contains("\0"))) {
            throw new Unrunnable("a step or a variable holds a NUL character, which no shell can take");
        }
        return arguments;
    }
}
