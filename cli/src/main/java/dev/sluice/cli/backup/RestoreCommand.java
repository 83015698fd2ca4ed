package dev.sluice.cli.backup;

import dev.sluice.cli.Exit;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.cli.stack.StackOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Unpacks a backup in an empty data folder.")
public final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "What `sluice backup` wrote.")
    private Path file;

    @Option(names = "--data", paramLabel = "DIR", description = StackOptions.DATA_HELP)
    private @Nullable Path data;

    @Override
    public Integer call() throws IOException, InterruptedException {
        StackFolder folder = StackOptions.folder(data);
        Instant made = new Restore(file, folder).run();
        System.out.println("Restored the data of " + made.truncatedTo(ChronoUnit.SECONDS) + " to " + folder.path()
                + ". Never run it beside the folder that it came from.");
        return Exit.OK.status();
    }
}
