package dev.sluice.api;

import dev.sluice.events.AttemptId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GET /api/v1/runs/ID/artifacts. Below that, ATTEMPT is an attempt's whole tar archive, and ATTEMPT/PATH one file.
 * ATTEMPT?list gives the {@link Files}.
 */
public record ArtifactList(List<Bundle> bundles) {
    /** @param problem why some or all of the attempt's files are missing */
    public record Bundle(
            AttemptId attempt,
            int files,
            long bytes,
            @Nullable String problem) {}

    public record Files(List<File> files) {}

    /** @param link where it points, if it is a symbolic link */
    public record File(String path, long bytes, @Nullable String link) {}
}
