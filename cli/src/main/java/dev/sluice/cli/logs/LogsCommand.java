package dev.sluice.cli.logs;

import dev.sluice.api.RunView;
import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
    private String run;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job's key or a cell's name. Default: all.")
    private @Nullable String job;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RunId id = runId();
        try (Session session = server.connect()) {
            RunView view = session.api().run(id).orElseThrow(() -> Failure.usage("there is no run " + id));
            Predicate<RunView.Cell> chosen = cell -> job == null || job.equals(cell.job()) || job.equals(cell.name());
            long count = view.cells().stream().filter(chosen).count();
            if (job != null && count == 0) {
                throw Failure.usage("run " + id + " has no job '" + job + "'. Its jobs: "
                        + view.cells().stream()
                                .map(RunView.Cell::job)
                                .distinct()
                                .collect(Collectors.joining(", ")));
            }
            LogFollower follower = new LogFollower(
                    session.api(),
                    id,
                    chosen,
                    job == null || count > 1,
                    provisioning ? LogChunk.Part.PROVISION : LogChunk.Part.JOB);
            if (follow) {
                follower.follow(Instant.MAX);
            } else {
                follower.printOnce(view);
            }
        }
        return Exit.OK.status();
    }

    private RunId runId() {
        try {
            return new RunId(run);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("'" + run + "' is not a run: " + e.getMessage());
        }
    }
}
