package dev.sluice.admission.source;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A repository that pipelines are read from. */
public interface PipelineSource extends AutoCloseable {
    /** @param blob git's id of the content */
    record Listed(String path, String blob, long size) {}

    Repository repository();

    URI gitUrl();

    /** The regular files directly in the commit's .sluice folder. */
    List<Listed> list(Sha commit);

    /** Throws a {@link Refusal} for a file of over 1 MB. */
    Optional<byte[]> read(String path, Sha commit);

    /** The commit that a request names. Throws a {@link Refusal} if there is none. */
    Commit resolve(Optional<String> ref, Optional<Sha> sha);

    /** Whether a branch or a tag reaches the commit. The likeliest is tried first. */
    boolean owns(Sha commit, Optional<String> likeliest);

    /** The tip of the default branch. A local checkout has none: its user answers to nobody. */
    Optional<Sha> defaultTip();

    record Commit(Sha sha, Optional<String> branch, Trust trust) {}

    @Override
    default void close() {}
}
