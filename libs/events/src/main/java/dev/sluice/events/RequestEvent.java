package dev.sluice.events;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an integration asks for on sluice.requests. The same records are the bodies of the REST calls. */
public sealed interface RequestEvent extends Event {
    int MAX_BYTES = 256 * 1024;
    String TOO_LARGE = "A request may have at most 256 kB.";

    @Override
    default Topic topic() {
        return Topic.REQUESTS;
    }

    /**
     * @param repository OWNER/REPO, or a file:// URL, which only the embedded stack's own token may name
     * @param ref a branch or tag; with neither this nor sha, the default branch (HEAD of a local repository)
     * @param cluster runs every job there, whatever its runs-on
     * @param jobs a filter on cells' names
     */
    record RunRequest(
            String repository,
            String pipeline,
            @Nullable String ref,
            @Nullable Sha sha,
            @Nullable String cluster,
            @Nullable Map<String, String> inputs,
            @Nullable String jobs)
            implements RequestEvent {
        @Override
        public String key() {
            return repository;
        }
    }

    record CancelRequest(RunId run) implements RequestEvent {
        @Override
        public String key() {
            return run.value();
        }
    }

    /** @param failed whether to keep the cells that passed */
    record RerunRequest(RunId run, @Nullable Boolean failed) implements RequestEvent {
        @Override
        public String key() {
            return run.value();
        }
    }
}
