package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.cli.plan.Choices;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.RunId;
import dev.sluice.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Runs a pipeline on the checkout's HEAD, prints its logs, and then the result. Ctrl-C cancels.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:passed",
            "1:failed, or cancelled by someone else",
            "2:bad usage or file",
            "3:infrastructure",
            "130:interrupted"
        })
public final class RunCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "PIPELINE",
            description = "NAME, for .sluice/NAME.yml. Default: the only one.")
    private @Nullable String pipeline;

    @Option(
            names = "-C",
            paramLabel = "DIR",
            description = "The folder to run. One that is not a checkout's root runs as a snapshot of its files.")
    private @Nullable Path directory;

    @Mixin
    private Choices choices = new Choices();

    @Option(names = "--dirty", description = "Includes uncommitted changes and untracked files.")
    private boolean dirty;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RunRequest request = request(directory == null ? WorkingFolder.current() : WorkingFolder.at(directory));
        try (Session session = server.connect()) {
            RunId run = session.api().start(request);
            System.out.println("Run " + run + " started: " + request.pipeline() + " at "
                    + Objects.requireNonNull(request.sha()).abbreviated());
            return Attendance.attend(session.api(), server, run).status();
        }
    }

    private RunRequest request(WorkingFolder folder) throws IOException, InterruptedException {
        boolean snapshot = dirty || !folder.isCheckout();
        if (snapshot && server.isRemote()) {
            throw Failure.usage("a server runs only pushed commits, so "
                    + (dirty ? "--dirty cannot be used" : folder.path() + " must be the root of a checkout"));
        }
        Source source = snapshot ? folder.snapshot(server.folder()) : folder.head();
        Pipeline chosen = PipelineChoice.checked(source, pipeline);
        if (!server.isRemote()) {
            PipelineChoice.tryPlan(source, chosen, choices);
        }
        String repository = server.isRemote() ? folder.pushedTo(source.sha()) : source.url();
        return new RunRequest(
                repository,
                chosen.key(),
                null,
                source.sha(),
                choices.cluster().orElse(null),
                choices.inputs(),
                choices.jobs().orElse(null));
    }
}
