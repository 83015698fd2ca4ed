package dev.sluice.cli.plan;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import dev.sluice.events.Json;
import dev.sluice.events.When;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.plan.PlannedCell;
import dev.sluice.pipeline.plan.Resolution;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import dev.sluice.yaml.Parsed;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        description = "Prints the cells that a pipeline would run, or their sbatch calls. It works offline.")
public final class PlanCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A pipeline file.")
    private Path file = Path.of("");

    @Mixin
    private Choices choices = new Choices();

    @Option(
            names = "--event",
            paramLabel = "TRIGGER",
            description = "Plans for this trigger. Default: manual, if the file has it.")
    private @Nullable String event;

    @Option(names = "--branch", paramLabel = "NAME", description = "The value of event.branch. Default: main.")
    private String branch = SampleEvent.BRANCH;

    @Option(names = "--json", description = "Prints the cells as JSON.")
    private boolean json;

    @Option(names = "--sbatch", description = "Prints each cell's sbatch call.")
    private boolean sbatch;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "For --sbatch: the clusters' defaults and limits. Default: ./sluice.yml, if there is one.")
    private @Nullable Path config;

    record Listing(List<Cell> cells) {}

    record Cell(String job, String name, Map<String, String> matrix) {}

    @Override
    public Integer call() {
        Optional<Settings> settings = settings();
        PipelineOnDisk saved = PipelineOnDisk.read(file);
        if (saved.parsed() instanceof Parsed.Invalid<Pipeline> invalid) {
            throw Failure.faults(invalid.faults(), file + " is not valid");
        }
        Pipeline pipeline = saved.parsed().readable().orElseThrow();
        SampleEvent sample =
                event == null ? SampleEvent.of(pipeline.on()).get(0) : SampleEvent.named(event, pipeline.on());
        Forecast forecast = new Forecast(sample.onBranch(branch).plan(pipeline, choices, saved::beside));
        System.out.print(
                sbatch
                        ? new SbatchListing(settings, choices.cluster()).of(forecast)
                        : json ? json(forecast) : table(forecast, sample));
        return Exit.OK.status();
    }

    private Optional<Settings> settings() {
        if (json && sbatch) {
            throw Failure.usage("give either --json or --sbatch");
        }
        Optional<Path> path = Optional.ofNullable(config)
                .or(() -> Optional.of(Path.of("sluice.yml")).filter(nearby -> sbatch && Files.exists(nearby)));
        if ((config != null && !sbatch) || (choices.cluster().isPresent() && path.isEmpty())) {
            throw Failure.usage("--config and --cluster are for --sbatch with a sluice.yml");
        }
        return path.map(settings -> SettingsFile.load(settings.toAbsolutePath(), System.getenv()));
    }

    private static String json(Forecast forecast) {
        List<Cell> cells = forecast.running().stream()
                .map(cell -> new Cell(cell.job(), cell.name(), cell.matrix()))
                .toList();
        return new String(Json.write(new Listing(cells)), StandardCharsets.UTF_8) + "\n";
    }

    private static String table(Forecast forecast, SampleEvent sample) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("JOB", "CELL", "NEEDS", "RUNS")));
        forecast.plan()
                .cells()
                .forEach(cell -> rows.add(List.of(
                        cell.job(),
                        Terminal.plain(cell.name()),
                        String.join(", ", forecast.jobOf(cell).needs()),
                        forecast.whySkipped(cell)
                                .map(reason -> "no: " + reason)
                                .orElseGet(() -> condition(forecast, cell)))));
        return Table.aligned(rows) + "\nCells to run on " + sample.name() + ": "
                + forecast.running().size() + "\n";
    }

    private static String condition(Forecast forecast, PlannedCell cell) {
        if (forecast.jobOf(cell).when() == When.FAILURE) {
            return "after a failure";
        }
        return forecast.resolve(cell) instanceof Resolution.Ready ? "yes" : "depends on its needs";
    }
}
