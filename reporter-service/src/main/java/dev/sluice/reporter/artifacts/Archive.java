package dev.sluice.reporter.artifacts;

import dev.sluice.api.ArtifactList;
import dev.sluice.events.AttemptId;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's artifacts, as one tar archive in the store.
 *
 * @param object its key, which no other upload shares
 * @param bytes of its files together
 */
public record Archive(
        String attempt,
        String object,
        long length,
        int files,
        long bytes,
        @Nullable String problem) {
    ArtifactList.Bundle bundle() {
        return new ArtifactList.Bundle(AttemptId.fromString(attempt), files, bytes, problem);
    }
}
