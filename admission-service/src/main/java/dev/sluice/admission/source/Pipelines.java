package dev.sluice.admission.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.admission.source.PipelineSource.Listed;
import dev.sluice.events.Sha;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFile;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Yaml;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a commit's pipelines. Files are cached by content, so a new commit costs only the listing of its folder. */
@Singleton
public class Pipelines {
    private static final int MAX_PIPELINES = 100;
    private static final long CACHED_BYTES = 4 * 1024 * 1024;
    private static final long CACHED_LISTINGS = 20_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Found(String key, String path, byte[] text, Parsed<Pipeline> parsed) {
        /** The name that its check has, even if the file is broken. */
        public String name() {
            return parsed.readable().map(Pipeline::name).orElseGet(() -> PipelineFile.defaultName(key));
        }

        public Optional<Pipeline> valid() {
            return parsed.readable().filter(pipeline -> parsed instanceof Parsed.Valid);
        }

        Found refused(String message) {
            return new Found(
                    key, path, text, new Parsed.Invalid<>(List.of(new Fault(path, 1, 1, message)), parsed.readable()));
        }
    }

    private record Commit(String repository, Sha sha) {}

    private final Cache<Commit, List<Listed>> listings = Caffeine.newBuilder()
            .maximumWeight(CACHED_LISTINGS)
            .<Commit, List<Listed>>weigher((commit, files) -> 1 + files.size())
            .build();
    private final Cache<Listed, Found> files = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .<Listed, Found>weigher((listed, found) -> 1_000 + found.text().length)
            .build();

    public List<Found> at(PipelineSource source, Sha commit) {
        List<Found> all = new ArrayList<>();
        for (Listed file : list(source, commit)) {
            PipelineFile.keyOf(file.path()).ifPresent(key -> all.add(read(key, file, all.size(), source, commit)));
        }
        return all.stream().map(found -> unlessAmbiguous(found, all)).toList();
    }

    /** An empty listing is not kept: GitHub answers the same for a commit that it does not know yet. */
    private List<Listed> list(PipelineSource source, Sha commit) {
        Commit key = new Commit(source.repository().key(), commit);
        List<Listed> listed = listings.getIfPresent(key);
        if (listed == null) {
            listed = source.list(commit);
            if (!listed.isEmpty()) {
                listings.put(key, listed);
            }
        }
        return listed;
    }

    private Found read(String key, Listed file, int before, PipelineSource source, Sha commit) {
        if (file.size() > Yaml.MAX_BYTES || before >= MAX_PIPELINES) {
            return new Found(key, file.path(), new byte[0], new Parsed.Invalid<>(List.of(), Optional.empty()))
                    .refused(before >= MAX_PIPELINES ? "a repository may have at most 100 pipelines" : Yaml.TOO_LARGE);
        }
        Found found = files.getIfPresent(file);
        if (found == null) {
            byte[] text = source.read(file.path(), commit).orElseThrow();
            found = new Found(key, file.path(), text, PipelineFile.parse(file.path(), text));
            files.put(file, found);
        }
        return found;
    }

    /** GitHub shows only the newest check of a name, so one pipeline's green could hide another's red. */
    private static Found unlessAmbiguous(Found found, List<Found> all) {
        return all.stream()
                .filter(other -> !other.path().equals(found.path()))
                .filter(other -> other.key().equals(found.key()) || other.name().equalsIgnoreCase(found.name()))
                .findFirst()
                .map(twin -> found.refused(twin.path() + " has the same name; each pipeline needs its own"))
                .orElse(found);
    }
}
