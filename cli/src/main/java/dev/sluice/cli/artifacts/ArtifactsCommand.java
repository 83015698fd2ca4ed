package dev.sluice.cli.artifacts;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.RunView;
import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.Units;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.CellChoice;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "artifacts", description = "Lists the artifacts of a run, or downloads them.")
public final class ArtifactsCommand implements Callable<Integer> {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Downloads them, into a folder for each cell.")
    private @Nullable Path output;

    @Option(names = "--json", description = "Prints the list as JSON.")
    private boolean json;

    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    private RunId run;

    @Parameters(index = "1", arity = "0..1", paramLabel = "JOB", description = CellChoice.HELP)
    private @Nullable String job;

    @Mixin
    private ServerOptions server;

    private record Stored(RunView.Cell cell, ArtifactList.Bundle bundle) {}

    private record Listing(List<Entry> artifacts) {
        private record Entry(
                String job,
                String cell,
                AttemptId attempt,
                @Nullable String problem,
                List<ArtifactList.File> files) {}
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (json && output != null) {
            throw Failure.usage("--json is for the list, and --output for a download: give one of them");
        }
        try (Session session = server.connect()) {
            RunView view = session.api().existingRun(run);
            List<Stored> stored = stored(view, session.api().artifacts(run));
            if (output != null) {
                download(session.api(), view, stored, output);
            } else if (json) {
                Terminal.printJson(listing(session.api(), stored));
            } else {
                printTable(listing(session.api(), stored));
            }
            List<Stored> faulty =
                    stored.stream().filter(it -> it.bundle().problem() != null).toList();
            faulty.forEach(it -> System.err.println(Terminal.plain("sluice: artifacts of "
                    + it.cell().name() + " are missing: " + it.bundle().problem())));
            return (output == null || faulty.isEmpty() ? Exit.OK : Exit.FAILED).status();
        }
    }

    private List<Stored> stored(RunView view, ArtifactList list) {
        Map<AttemptId, ArtifactList.Bundle> bundles =
                list.bundles().stream().collect(Collectors.toMap(ArtifactList.Bundle::attempt, bundle -> bundle));
        List<Stored> stored = new ArrayList<>();
        int unfinished = 0;
        for (RunView.Cell cell :
                view.cells().stream().filter(CellChoice.of(view, job)).toList()) {
            for (RunView.Attempt attempt : cell.attempts()) {
                ArtifactList.Bundle bundle = bundles.get(attempt.id());
                if (bundle != null) {
                    stored.add(new Stored(cell, bundle));
                } else if (!attempt.collected()) {
                    unfinished++;
                }
            }
        }
        if (unfinished > 0) {
            System.err.println(
                    "sluice: more may come, from " + Units.count(unfinished, "attempt") + " not yet collected");
        }
        return stored;
    }

    private static Listing listing(Api api, List<Stored> stored) throws InterruptedException {
        List<Listing.Entry> entries = new ArrayList<>();
        for (Stored it : stored) {
            AttemptId attempt = it.bundle().attempt();
            entries.add(new Listing.Entry(
                    it.cell().job(),
                    it.cell().name(),
                    attempt,
                    it.bundle().problem(),
                    it.bundle().files() == 0 ? List.of() : api.files(attempt).files()));
        }
        return new Listing(entries);
    }

    private void printTable(Listing listing) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("JOB", "ATTEMPT", "SIZE", "PATH"));
        listing.artifacts()
                .forEach(entry -> entry.files()
                        .forEach(file -> rows.add(List.of(
                                entry.cell(),
                                entry.attempt().toString(),
                                Units.size(file.bytes()),
                                file.path() + (file.link() == null ? "" : " -> " + file.link())))));
        System.out.print(rows.size() == 1 ? "Run " + run + " has no such artifacts.\n" : Table.aligned(rows));
    }

    private void download(Api api, RunView view, List<Stored> stored, Path folder) throws IOException {
        List<ArtifactList.Bundle> bundles = stored.stream()
                .map(Stored::bundle)
                .filter(bundle -> bundle.files() > 0)
                .toList();
        if (bundles.isEmpty()) {
            throw Failure.usage("run " + run + " has no artifacts" + (job == null ? "" : " of " + job)
                    + stored.stream()
                            .map(it -> it.bundle().problem())
                            .filter(Objects::nonNull)
                            .findFirst()
                            .map(problem -> ": " + problem)
                            .orElse(""));
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw Failure.usage(
                    "cannot use " + folder + " as a folder (" + e.getClass().getSimpleName() + "). See --output");
        }
        Map<AttemptId, String> names = FolderNames.of(view);
        for (ArtifactList.Bundle bundle : bundles) {
            String name = Objects.requireNonNull(names.get(bundle.attempt()));
            api.download(bundle.attempt(), new Unpacker(folder.toRealPath(), name)::unpack);
            System.out.println(folder.resolve(name) + ": " + Units.count(bundle.files(), "file") + ", "
                    + Units.size(bundle.bytes()));
        }
    }
}
