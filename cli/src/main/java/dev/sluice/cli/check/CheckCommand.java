package dev.sluice.cli.check;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.plan.PipelineOnDisk;
import dev.sluice.pipeline.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Validates pipeline files offline, and prints every fault as file:line:column: message.")
public final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "A pipeline file, or a folder that holds .sluice. Default: the current folder.")
    private List<Path> given = List.of(Path.of(""));

    private final Map<Path, PipelineOnDisk> read = new HashMap<>();

    @Override
    public Integer call() throws IOException {
        boolean allValid = true;
        for (Path path : given) {
            for (Path file : Files.isDirectory(path) ? pipelinesOf(path) : List.of(path)) {
                List<String> faults = faultsOf(file);
                (faults.isEmpty() ? List.of(file + ": ok") : faults)
                        .forEach(line -> System.out.println(Terminal.plain(line)));
                allValid &= faults.isEmpty();
            }
        }
        return (allValid ? Exit.OK : Exit.USAGE).status();
    }

    private static List<Path> pipelinesOf(Path path) throws IOException {
        Path folder = isPipelineFolder(path) ? path : path.resolve(PipelineFile.FOLDER);
        List<Path> pipelines = pipelinesIn(folder);
        if (pipelines.isEmpty()) {
            throw Failure.usage("there is no pipeline to check: " + folder.toAbsolutePath() + " has no .yml file");
        }
        return pipelines;
    }

    private static List<Path> pipelinesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return files.filter(file -> PipelineFile.keyOf(file.toString()).isPresent())
                    .sorted()
                    .toList();
        }
    }

    private static boolean isPipelineFolder(Path path) {
        return path.toAbsolutePath().normalize().endsWith(PipelineFile.FOLDER);
    }

    private List<String> faultsOf(Path file) throws IOException {
        Path folder = file.resolveSibling("");
        List<Path> neighbours = isPipelineFolder(folder) ? pipelinesIn(folder) : List.of();
        try {
            return Findings.of(
                    once(file),
                    neighbours.stream()
                            .filter(other -> Files.isRegularFile(other) && Files.isReadable(other))
                            .map(this::once)
                            .toList());
        } catch (Failure unreadable) {
            return List.of(String.valueOf(unreadable.getMessage()));
        }
    }

    private PipelineOnDisk once(Path file) {
        return read.computeIfAbsent(file, PipelineOnDisk::read);
    }
}
