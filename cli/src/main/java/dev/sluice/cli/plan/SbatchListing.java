package dev.sluice.cli.plan;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.Resolution;
import dev.sluice.settings.ClusterChoice;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import dev.sluice.slurm.SbatchCall;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.yaml.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Cells as the sbatch calls that would submit them. Words in capitals stand for what only a run can know.
 *
 * @param cluster takes every cell, whatever its runs-on
 */
record SbatchListing(Optional<Settings> settings, Optional<String> cluster) {

    String of(Forecast forecast) {
        StringBuilder listing = new StringBuilder();
        for (PlannedCell cell : forecast.running()) {
            listing.append("# ").append(Terminal.plain(cell.name()));
            if (forecast.plan().dependsOnNeeds(cell)) {
                listing.append(", if the jobs that it needs pass and give no outputs");
            }
            listing.append(
                    forecast.resolve(cell) instanceof Resolution.Ready ready ? placed(cell, ready) : ": no call\n");
        }
        return listing.toString();
    }

    private String placed(PlannedCell cell, Resolution.Ready ready) {
        if (settings.isEmpty()) {
            return "\n" + call(ready.slurm(), ready, "ROOT");
        }
        List<String> wanted = cluster.map(List::of).orElse(ready.runsOn());
        List<String> refusals = new ArrayList<>();
        for (ClusterSettings fitting :
                ClusterChoice.fitting(List.copyOf(settings.get().clusters().values()), wanted)) {
            try {
                SlurmOptions options =
                        fitting.confine(ready.slurm(), ready.work().timeLimit());
                return ", on " + fitting.name()
                        + (fitting.type() == ClusterSettings.Type.HOST
                                ? ": a host, which has no Slurm\n"
                                : "\n" + call(options, ready, fitting.root()));
            } catch (IllegalArgumentException e) {
                refusals.add(String.valueOf(e.getMessage()));
            }
        }
        String cause = refusals.isEmpty()
                ? "no cluster has the name or label "
                        + wanted.stream().map(Scalars::quote).collect(Collectors.joining(" or "))
                : String.join("; ", refusals);
        throw Failure.usage(Terminal.plain(cell.name() + " cannot run: " + cause));
    }

    private static String call(SlurmOptions options, Resolution.Ready ready, String root) {
        return new SbatchCall(options, ready.work().timeLimit(), "sluice-ID-ATTEMPT", root + "/attempts-ID/ATTEMPT")
                .arguments().stream().map(Terminal::quoted).collect(Collectors.joining(" ", "sbatch ", "\n"));
    }
}
