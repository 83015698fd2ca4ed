package dev.sluice.cli.check;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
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

    @Override
    public Integer call() throws IOException {
        boolean allValid = true;
        for (Path path : given) {
            for (Path file : Files.isDirectory(path) ? pipelinesIn(path) : List.of(path)) {
                List<String> faults = faultsOf(file);
                (faults.isEmpty() ? List.of(file + ": ok") : faults)
                        .forEach(line -> System.out.println(Terminal.plain(line)));
                allValid &= faults.isEmpty();
            }
        }
        return (allValid ? Exit.OK : Exit.USAGE).status();
    }

    private static List<Path> pipelinesIn(Path path) throws IOException {
        Path folder = path.endsWith(PipelineFile.FOLDER) ? path : path.resolve(PipelineFile.FOLDER);
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            List<Path> pipelines = files.filter(
                            file -> PipelineFile.keyOf(file.toString()).isPresent())
                    .sorted()
                    .toList();
            if (pipelines.isEmpty()) {
                throw Failure.usage("there is no pipeline to check: " + folder.toAbsolutePath() + " has no .yml file");
            }
            return pipelines;
        }
    }

    private static List<String> faultsOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return PipelineFile.parse(file.toString(), in.readNBytes(Yaml.MAX_BYTES + 1))
                            instanceof Parsed.Invalid<Pipeline> invalid
                    ? invalid.faults().stream().map(Object::toString).toList()
                    : List.of();
        } catch (NoSuchFileException e) {
            return List.of(file + ": there is no such file");
        } catch (IOException e) {
            return List.of(file + ": cannot be read (" + e.getClass().getSimpleName() + ")");
        }
    }
}
