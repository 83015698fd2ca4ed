package dev.sluice.scheduler.backend;

import dev.sluice.scheduler.job.Launch;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refusals, limits and outages share an exit status, so only sbatch's words tell them apart. */
final class SbatchOutput {
    private static final Pattern ID = Pattern.compile("(\\d{1,20})(;\\S+)?");
    private static final Pattern OUTAGE = Pattern.compile(
            "timed out|unable to contact slurm controller|zero bytes were transmitted|transport endpoint"
                    + "|temporarily unavailable|connection (refused|reset)|communication \\w+ failure|standby mode"
                    + "|unexpected (message received|missing socket)|protocol authentication error",
            Pattern.CASE_INSENSITIVE);
    /** A limit on the number of jobs, or a queue that an administrator has closed for now. */
    private static final Pattern NOT_NOW = Pattern.compile(
            "\\w*(Max|Grp)SubmitJob\\w*|[\\w ]*sleeping and retrying|Unable to create job record, try again"
                    + "|System submissions disabled|Required partition not available \\(inactive or drain\\)");

    private static final int MAX_WORDS = 2000;

    private SbatchOutput() {}

    static Launch read(int status, String stdout, String stderr) {
        // A site's wrapper may print more. If that leaves doubt, the job's name settles it.
        List<String> ids = stdout.lines()
                .map(ID::matcher)
                .filter(Matcher::matches)
                .map(id -> id.group(1))
                .toList();
        if (status == 0) {
            return ids.size() == 1
                    ? new Launch.Accepted(Optional.of(ids.get(0)))
                    : new Launch.Unclear("sbatch did not print one job id");
        }
        String words = stderr.isEmpty() ? "sbatch ended with status " + status : slurmsOwn(stderr);
        Matcher notNow = NOT_NOW.matcher(words);
        if (notNow.find()) {
            return new Launch.Deferred(
                    notNow.group().contains("retrying")
                            ? "the cluster's queue is full"
                            : notNow.group().strip());
        }
        // timeout(1) in a site's wrapper exits with 124.
        boolean killed = status == 124 || (status > 128 && status < 255);
        return killed || OUTAGE.matcher(words).find() ? new Launch.Unclear(words) : new Launch.Refused(words, false);
    }

    /** A banner may speak of anything, such as limits and time-outs. */
    private static String slurmsOwn(String stderr) {
        String errors = stderr.lines()
                .filter(line -> line.startsWith("sbatch: error: "))
                .collect(Collectors.joining("\n"));
        String words = (errors.isEmpty() ? stderr : errors).replace('\0', '?');
        return words.substring(Math.max(0, words.length() - MAX_WORDS));
    }
}
