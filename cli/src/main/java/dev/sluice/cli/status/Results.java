package dev.sluice.cli.status;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.Units;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.ServerOptions;

/** What a run's jobs have left: tests and artifacts. */
public record Results(RunView run, TestList tests, ArtifactList artifacts) {
    public static Results of(Api api, RunView run) throws InterruptedException {

        return new Results(run, api.tests(run.id()), api.artifacts(run.id()));
    }

    /** Empty if there are neither. */
    public String inWords(ServerOptions server) {
        long files = artifacts.bundles().stream()
                .mapToLong(ArtifactList.Bundle::files)
                .sum();
        long bytes = artifacts.bundles().stream()
                .mapToLong(ArtifactList.Bundle::bytes)
                .sum();
        StringBuilder text = new StringBuilder(TestSummary.of(run, tests));
        if (files > 0) {
            text.append("Artifacts: %s, %s. To download them: %s\n"
                    .formatted(
                            Units.count(files, "file"),
                            Units.size(bytes),
                            server.command("artifacts " + run.id() + " --output artifacts")));
        }
        artifacts.bundles().stream()
                .filter(bundle -> bundle.problem() != null)
                .forEach(bundle -> text.append(Terminal.plain(
                                "Artifacts of attempt " + bundle.attempt() + " are missing: " + bundle.problem()))
                        .append('\n'));
        return text.toString();
    }
}
