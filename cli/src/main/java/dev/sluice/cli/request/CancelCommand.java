package dev.sluice.cli.request;

import dev.sluice.cli.Exit;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "cancel", description = "Cancels a run.")
public final class CancelCommand implements Callable<Integer> {
    @Mixin
    private RunTarget target;

    @Override
    public Integer call() throws IOException, InterruptedException {
        target.submit((api, run) -> {
            api.cancel(run);
            System.out.println("Run " + run + " is being cancelled, unless it has ended");
            return run;
        });
        return Exit.OK.status();
    }
}
