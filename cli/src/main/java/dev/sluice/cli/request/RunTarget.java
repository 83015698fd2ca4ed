package dev.sluice.cli.request;

import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.cli.status.Ending;
import dev.sluice.cli.status.Progress;
import dev.sluice.cli.status.ResultTable;
import dev.sluice.cli.status.Results;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that act on a run have in common. */
final class RunTarget {
    @Option(
            names = {"-f", "--follow"},
            description = "Shows progress until the run ends, and then its result.")
    private boolean follow;

    @Parameters(paramLabel = "RUN", description = "The run's id.")
    private RunId run;

    @Mixin
    private ServerOptions server;

    interface Request {
        /** Returns the run that is to be followed. */
        RunId make(Api api, RunId run) throws InterruptedException;
    }

    /** Returns how the run ended, if it was followed. It always is on a stack that stops with this command. */
    Optional<RunState> submit(Request request) throws IOException, InterruptedException {
        try (Session session = server.connect()) {
            RunId affected = request.make(session.api(), run);
            if (!follow && !session.temporary()) {
                return Optional.empty();
            }
            Results results = Ending.await(session.api(), affected, Progress.onStandardOutput());
            System.out.print("\n" + ResultTable.of(results.run()) + results.inWords(server));
            return Optional.of(results.run().state());
        }
    }
}
