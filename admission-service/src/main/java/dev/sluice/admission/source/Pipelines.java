package dev.sluice.admission.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.events.Sha;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Reads a commit's pipelines. Files are cached by content, so a new commit costs only the listing of its folder. */
@Singleton
public class Pipelines {
    private static final long CACHED_BYTES = 4 * 1024 * 1024;

    /** @param check the name that its check has, even if the file is broken */
    public record Found(String key, String path, String check, Parsed<Pipeline> parsed) {}

    private record Content(String path, String blob, long size) {}

    private final Cache<Content, Parsed<Pipeline>> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .<Content, Parsed<Pipeline>>weigher((file, pipeline) -> 1_000 + (int) file.size())
            .build();

    public List<Found> at(PipelineSource source, Sha commit) {
        List<Found> all = source.files(commit).stream()
                .flatMap(file -> PipelineFile.keyOf(file.path()).map(key -> read(key, file)).stream())
                .toList();
        return all.stream().map(found -> unlessAmbiguous(found, all)).toList();
    }

    private Found read(String key, PipelineSource.File file) {
        Parsed<Pipeline> pipeline = file.size() > Yaml.MAX_BYTES
                ? invalid(file.path(), Yaml.TOO_LARGE)
                : parsed.get(
                        new Content(file.path(), file.blob(), file.size()),
                        content ->
                                PipelineFile.parse(file.path(), file.content().get()));
        return new Found(
                key, file.path(), pipeline.readable().map(Pipeline::name).orElse(key), pipeline);
    }

    /** GitHub shows only the newest check of a name, so one pipeline's green could hide another's red. */
    private static Found unlessAmbiguous(Found found, List<Found> all) {
        return all.stream()
                .filter(other -> !other.path().equals(found.path()))
                .filter(other ->
                        other.key().equals(found.key()) || other.check().equalsIgnoreCase(found.check()))
                .findFirst()
                .map(twin -> new Found(
                        found.key(),
                        found.path(),
                        found.check(),
                        invalid(found.path(), twin.path() + " has the same name; each pipeline needs its own")))
                .orElse(found);
    }

    private static Parsed<Pipeline> invalid(String path, String message) {
        return new Parsed.Invalid<>(List.of(new Fault(path, 1, 1, message)), Optional.empty());
    }
}
