package dev.sluice.cli.logs;

import dev.sluice.api.RunView;
import dev.sluice.cli.Exit;
import dev.sluice.cli.client.CellChoice;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.cli.status.WaitingNotice;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Prints the logs of a run.")
public final class LogsCommand implements Callable<Integer> {
    @Option(
            names = {"-f", "--follow"},
            description = "Goes on printing until the run, or the job, ends.")
    private boolean follow;

    @Option(
            names = "--provisioning",
            description = "Prints how source and toolchains reached the cluster, in place of the jobs' output.")
    private boolean provisioning;

    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    private RunId run;

    @Parameters(index = "1", arity = "0..1", paramLabel = "JOB", description = CellChoice.HELP)
    private @Nullable String job;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {

        try (Session session = server.connect()) {
            RunView view = session.api().existingRun(run);
            Predicate<RunView.Cell> chosen = CellChoice.of(view, job);
            long count = view.cells().stream().filter(chosen).count();
            LogFollower follower = new LogFollower(
                    session.api(),
                    run,
                    chosen,
                    job == null || count > 1,
                    provisioning ? LogChunk.Part.PROVISION : LogChunk.Part.JOB,
                    new WaitingNotice());
            if (follow) {
                follower.follow(Instant.MAX);
            } else {
                follower.printOnce(view);
            }
        }
        return Exit.OK.status();
    }
}
