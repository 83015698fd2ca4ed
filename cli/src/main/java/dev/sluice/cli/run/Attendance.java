package dev.sluice.cli.run;

import dev.sluice.api.RunView;
import dev.sluice.cli.Exit;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.logs.LogFollower;
import dev.sluice.cli.status.Progress;
import dev.sluice.cli.status.ResultTable;
import dev.sluice.cli.status.Uploads;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import java.time.Duration;
import java.time.Instant;

/** Stays with a run that this command started: its logs, its result, and a cancel on Ctrl-C. */
final class Attendance {
    /** Long enough for a job's clean-up steps. */
    private static final Duration CANCEL_LIMIT = Duration.ofSeconds(150);

    /** With the above, within the time that an interrupted command has to end. */
    private static final Duration UPLOADS_AFTER_CANCEL = Duration.ofSeconds(45);

    private Attendance() {}

    static Exit attend(Api api, ServerOptions server, RunId run) throws InterruptedException {

        LogFollower logs =
                new LogFollower(api, run, cell -> true, true, LogChunk.Part.JOB, Progress.onStandardOutput());
        RunView result;
        boolean interrupted = false;
        try {
            result = logs.follow(Instant.MAX);
        } catch (InterruptedException e) {
            interrupted = true;
            System.err.println("Cancelling run " + run);
            api.cancel(run);
            result = logs.follow(Instant.now().plus(CANCEL_LIMIT));
        }
        System.out.print("\n" + ResultTable.of(result));
        if (result.state().isFinal()) {

            System.out.print(Uploads.await(api, run, interrupted ? UPLOADS_AFTER_CANCEL : Uploads.LIMIT)
                    .inWords(server));
        } else {
            System.err.println(
                    "sluice: the cluster has not confirmed the cancel. It is stored, and repeated whenever Sluice runs");
        }
        return interrupted ? Exit.INTERRUPTED : Exit.of(result.state());
    }
}
