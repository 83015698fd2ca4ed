package dev.sluice.cli.request;

import dev.sluice.cli.Exit;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "approve", description = "Lets a run that awaits approval go on. Takes an admin token.")
public final class ApproveCommand implements Callable<Integer> {
    @Mixin
    private RunTarget target;

    @Override
    public Integer call() throws IOException, InterruptedException {
        return target.submit((api, run) -> {
                    api.approve(run);
                    System.out.println("Run " + run + " is approved");
                    return run;
                })
                .map(Exit::of)
                .orElse(Exit.OK)
                .status();
    }
}
