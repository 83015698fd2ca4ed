package dev.sluice.admission.source;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A repository that pipelines are read from. */
public interface PipelineSource {
    /** @param blob git's id of the content */
    record File(String path, String blob, long size, Supplier<byte[]> content) {}

    Repository repository();

    URI gitUrl();

    /** The regular files directly in the commit's .sluice folder. */
    List<File> files(Sha commit);

    /** The commit that a request names. Throws a {@link Refusal} if there is none, or if it may be a fork's. */
    Commit resolve(Optional<String> ref, Optional<Sha> sha);

    record Commit(Sha sha, Optional<String> branch) {}
}
