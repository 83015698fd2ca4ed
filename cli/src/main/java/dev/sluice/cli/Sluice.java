package dev.sluice.cli;

import dev.sluice.cli.artifacts.ArtifactsCommand;
import dev.sluice.cli.backup.BackupCommand;
import dev.sluice.cli.backup.RestoreCommand;
import dev.sluice.cli.cache.CacheCommand;
import dev.sluice.cli.check.CheckCommand;
import dev.sluice.cli.completion.CompletionCommand;
import dev.sluice.cli.deadletters.DeadLettersCommand;
import dev.sluice.cli.doctor.DoctorCommand;
import dev.sluice.cli.logs.LogsCommand;
import dev.sluice.cli.plan.PlanCommand;
import dev.sluice.cli.request.ApproveCommand;
import dev.sluice.cli.request.CancelCommand;
import dev.sluice.cli.request.RerunCommand;
import dev.sluice.cli.run.RunCommand;
import dev.sluice.cli.setup.SetupCommand;
import dev.sluice.cli.stack.ServeCommand;
import dev.sluice.cli.stack.UpCommand;
import dev.sluice.cli.status.RunsCommand;
import dev.sluice.cli.status.StatusCommand;
import dev.sluice.embedded.StartFailure;
import dev.sluice.events.RunId;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.settings.InvalidSettings;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "sluice",
        description = {
            "CI for GPU and multi-node code on Slurm clusters.",
            "Each command takes --help. To connect GitHub and a cluster: setup, doctor, up."
        },
        mixinStandardHelpOptions = true,
        versionProvider = Sluice.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            RunCommand.class,
            SetupCommand.class,
            DoctorCommand.class,
            UpCommand.class,
            ServeCommand.class,
            CheckCommand.class,
            PlanCommand.class,
            RunsCommand.class,
            StatusCommand.class,
            LogsCommand.class,
            CancelCommand.class,
            RerunCommand.class,
            ApproveCommand.class,
            ArtifactsCommand.class,
            CacheCommand.class,
            DeadLettersCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CompletionCommand.class
        })
public final class Sluice {
    private Sluice() {}

    public static void main(String[] args) {
        interruptOnSignal(Thread.currentThread());
        int status = execute(args);
        System.out.flush();
        // System.exit would wait for the hook below, which waits for this thread.
        Runtime.getRuntime().halt(status);
    }

    static int execute(String... args) {
        return new CommandLine(new Sluice())
                .setExpandAtFiles(false)
                .registerConverter(RunId.class, Sluice::runId)
                .setExecutionExceptionHandler(
                        (error, command, parsed) -> explain(error).status())
                .execute(args);
    }

    private static RunId runId(String text) {
        try {
            return new RunId(text);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException(
                    "'" + Terminal.plain(text) + "' is not a run: " + e.getMessage());
        }
    }

    /** Ctrl-C and SIGTERM become an interrupt, so each command cleans up in its own way and chooses the exit status. */
    private static void interruptOnSignal(Thread main) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            main.interrupt();
            try {
                main.join(Duration.ofMinutes(4).toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    private static Exit explain(Exception error) throws Exception {
        if (error instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
            return Exit.INTERRUPTED;
        }
        if (error instanceof InvalidSettings) {
            System.err.println(error.getMessage());
            return Exit.USAGE;
        }
        if (error instanceof PlanFailure failure) {
            return explain(Failure.faults(failure.faults(), "the pipeline cannot run this way"));
        }
        if (error instanceof Failure failure) {
            failure.faults().forEach(fault -> System.err.println(Terminal.plain(fault.toString())));
            ("sluice: " + failure.getMessage()).lines().map(Terminal::plain).forEach(System.err::println);
            return failure.exit();
        }
        if (error instanceof StartFailure) {
            System.err.println("sluice: " + error.getMessage());
        } else if (error instanceof IOException) {
            System.err.println(Terminal.plain(
                    "sluice: " + error.getMessage() + " (" + error.getClass().getSimpleName() + ")"));
        } else {
            error.printStackTrace(System.err);
        }
        return Exit.INFRASTRUCTURE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"sluice " + Sluice.class.getPackage().getImplementationVersion()};
        }
    }
}
