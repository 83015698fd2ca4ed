package dev.sluice.cli.backup;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Units;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.cli.stack.StackOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Writes the data of a stopped `sluice up` to one file.")
public final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The backup to make. It must not exist.")
    private Path file;

    @Option(names = "--data", paramLabel = "DIR", description = StackOptions.DATA_HELP)
    private @Nullable Path data;

    @Override
    public Integer call() throws IOException, InterruptedException {
        StackFolder folder = StackOptions.folder(data);
        Backup.write(folder, file);
        System.out.println("Wrote " + file + " (" + Units.size(Files.size(file)) + ") from " + folder.path()
                + ". It holds passwords.");
        return Exit.OK.status();
    }
}
