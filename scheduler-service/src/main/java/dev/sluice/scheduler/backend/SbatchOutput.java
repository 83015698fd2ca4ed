package dev.sluice.scheduler.backend;

import dev.sluice.scheduler.job.Launch;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refusals and outages share an exit status, so only sbatch's words tell them apart. */
final class SbatchOutput {
    private static final Pattern ID = Pattern.compile("(\\d{1,20})(;\\S+)?");
    private static final Pattern OUTAGE = Pattern.compile(
            "timed out|unable to contact slurm controller|zero bytes were transmitted|transport endpoint"
                    + "|temporarily unavailable|connection (refused|reset)|communication \\w+ failure|standby mode"
                    + "|unexpected (message received|missing socket)|protocol authentication error",
            Pattern.CASE_INSENSITIVE);
    private static final int MAX_WORDS = 2000;

    private SbatchOutput() {}

    static Launch read(int status, String stdout, String stderr) {
        if (status == 0) {
            // A site's wrapper may print more. If that leaves doubt, the job's name settles it.
            List<String> ids = stdout.lines()
                    .map(ID::matcher)
                    .filter(Matcher::matches)
                    .map(id -> id.group(1))
                    .toList();
            return ids.size() == 1
                    ? new Launch.Accepted(Optional.of(ids.get(0)))
                    : new Launch.Unclear("sbatch did not print one job id");
        }
        String words = stderr.isEmpty()
                ? "sbatch ended with status " + status
                : stderr.substring(Math.max(0, stderr.length() - MAX_WORDS));
        boolean killed = status > 128 && status < 255;
        return killed || OUTAGE.matcher(stderr).find() ? new Launch.Unclear(words) : new Launch.Refused(words, false);
    }
}
