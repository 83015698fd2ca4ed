package dev.sluice.cli.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.cli.Exit;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.client.RunWatch;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Prints a run's cells, what they wait for, and its failed tests.")
public final class StatusCommand implements Callable<Integer> {
    @Option(
            names = {"-f", "--follow"},
            description = "Shows progress until the run ends, and then exits as `sluice run` does.")
    private boolean follow;

    @Option(names = "--json", description = "Prints the run, with its tests and artifacts, as JSON.")
    private boolean json;

    @Parameters(paramLabel = "RUN", description = "The run's id.")
    private RunId run;

    @Mixin
    private ServerOptions server;

    private record Status(@JsonUnwrapped RunView run, TestList tests, ArtifactList artifacts) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Session session = server.connect()) {
            Results results = follow
                    ? followed(session)
                    : Results.of(session.api(), session.api().existingRun(run));
            if (json) {
                Terminal.printJson(new Status(results.run(), results.tests(), results.artifacts()));
            } else {
                System.out.print(
                        heading(results.run()) + "\n\n" + ResultTable.of(results.run()) + results.inWords(server));
            }
            return (follow ? Exit.of(results.run().state()) : Exit.OK).status();
        }
    }

    private Results followed(Session session) throws InterruptedException {
        // A script may ask before the reporter has heard of the run that it has just started.
        RunWatch watch = new RunWatch(session.api(), run);
        while (session.api().run(run).isEmpty() && watch.quiet().toSeconds() < 3) {
            watch.pause();
        }
        session.api().existingRun(run);
        return Ending.await(session.api(), run, json ? new WaitingNotice() : Progress.onStandardOutput());
    }

    private static String heading(RunView run) {
        String source = run.pr() != null ? " #" + run.pr() : run.branch() != null ? " " + run.branch() : "";
        return Terminal.plain(run.pipeline() + " on " + run.repository() + source + " at "
                + run.sha().abbreviated() + " (" + run.trigger().word() + ", by " + run.actor() + ")");
    }
}
