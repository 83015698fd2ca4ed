package dev.sluice.kit.github;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A check run as it stood after a write.
 *
 * @param writtenAt when that write arrived
 */
public record Check(
        long id,
        String name,
        String sha,
        String externalId,
        String status,
        @Nullable String conclusion,
        @Nullable String detailsUrl,
        String title,
        String summary,
        List<Annotation> annotations,
        List<Action> actions,
        Instant writtenAt) {
    public record Annotation(
            String path, int line, String level, @Nullable String title, String message) {}

    public record Action(String label, String identifier) {}

    public List<String> buttons() {
        return actions.stream().map(Action::label).toList();
    }

    public boolean isCompleted() {
        return status.equals("completed");
    }
}
