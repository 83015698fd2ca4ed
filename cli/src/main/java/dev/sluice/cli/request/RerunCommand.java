package dev.sluice.cli.request;

import dev.sluice.cli.Exit;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "rerun", description = "Starts a new run with the commit, inputs and check of one that has ended.")
public final class RerunCommand implements Callable<Integer> {
    @Option(names = "--failed", description = "Keeps the cells that passed.")
    private boolean failed;

    @Mixin
    private RunTarget target;

    @Override
    public Integer call() throws IOException, InterruptedException {
        return target.submit((api, run) -> {
                    RunId again = api.rerun(run, failed);
                    System.out.println(
                            "Run " + again + " started: a re-run of " + (failed ? "what failed in " : "") + run);
                    return again;
                })
                .map(Exit::of)
                .orElse(Exit.OK)
                .status();
    }
}
