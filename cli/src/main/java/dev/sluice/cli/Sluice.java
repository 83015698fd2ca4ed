package dev.sluice.cli;

import dev.sluice.cli.cache.CacheCommand;
import dev.sluice.cli.check.CheckCommand;
import dev.sluice.cli.logs.LogsCommand;
import dev.sluice.cli.plan.PlanCommand;
import dev.sluice.cli.run.RunCommand;
import dev.sluice.cli.stack.UpCommand;
import dev.sluice.embedded.StartFailure;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.settings.InvalidSettings;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "sluice",
        description = "CI for GPU and multi-node code on Slurm clusters.",
        mixinStandardHelpOptions = true,
        versionProvider = Sluice.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            RunCommand.class,
            UpCommand.class,
            CheckCommand.class,
            PlanCommand.class,
            LogsCommand.class,
            CacheCommand.class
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
                .setExecutionExceptionHandler(
                        (error, command, parsed) -> explain(error).status())
                .execute(args);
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
            System.err.println("sluice: " + failure.getMessage());
            return failure.exit();
        }
        if (error instanceof StartFailure) {
            System.err.println("sluice: " + error.getMessage());
        } else if (error instanceof IOException) {
            System.err.println(
                    "sluice: " + error.getMessage() + " (" + error.getClass().getSimpleName() + ")");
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
