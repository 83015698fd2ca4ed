package dev.sluice.cli.plan;

import dev.sluice.cli.Failure;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A pipeline file as it is saved, whether or not it is committed. */
public record PipelineOnDisk(Path file, Parsed<Pipeline> parsed) {
    /** Throws a {@link Failure} if the file cannot be read. */
    public static PipelineOnDisk read(Path file) {
        return new PipelineOnDisk(file, PipelineFile.parse(file.toString(), bytes(file)));
    }

    /** A file that the pipeline names. Paths start at the folder that holds .sluice, or else at the pipeline's own. */
    public Optional<byte[]> beside(String path) {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        Path root = folder.endsWith(PipelineFile.FOLDER) ? folder.resolveSibling("") : folder;
        return Optional.of(root.resolve(path).normalize())
                .filter(named -> named.startsWith(root) && Files.isRegularFile(named))
                .map(PipelineOnDisk::bytes);
    }

    /** One byte past the limit is enough for the reader to refuse it. */
    private static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(Yaml.MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw Failure.usage(file + ": there is no such file");
        } catch (IOException e) {
            throw Failure.usage(file + ": cannot be read (" + e.getClass().getSimpleName() + ")");
        }
    }
}
