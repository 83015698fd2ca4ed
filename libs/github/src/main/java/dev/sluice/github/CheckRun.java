package dev.sluice.github;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.events.Sha;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A check run as GitHub has it. */
public record CheckRun(long id, @Nullable String externalId) {
    /** GitHub's limit on a summary, and on a comment, in UTF-8 bytes. */
    public static final int MAX_TEXT_BYTES = 65_535;

    public static final int MAX_ANNOTATIONS_PER_CALL = 50;

    public record Creation(
            String name,
            Sha headSha,
            String externalId,
            @JsonUnwrapped Content content) {
        public Creation with(Content other) {
            return new Creation(name, headSha, externalId, other);
        }
    }

    /** What an update may change. A completed check stays completed, whatever is sent later. */
    public record Content(
            Status status,
            @Nullable Conclusion conclusion,
            @Nullable URI detailsUrl,
            @Nullable Instant startedAt,
            @Nullable Instant completedAt,
            Output output,
            List<Action> actions) {
        public Content {
            startedAt = startedAt == null ? null : startedAt.truncatedTo(ChronoUnit.SECONDS);
            completedAt = completedAt == null ? null : completedAt.truncatedTo(ChronoUnit.SECONDS);
        }

        public Content withOutput(Output other) {
            return new Content(status, conclusion, detailsUrl, startedAt, completedAt, other, actions);
        }
    }

    /** @param annotations GitHub adds these to those that the check already has */
    public record Output(String title, String summary, List<Annotation> annotations) {}

    /** A button, which GitHub shows once the check is completed. */
    public record Action(String label, String description, String identifier) {}

    public record Annotation(
            String path,
            int startLine,
            int endLine,
            Level annotationLevel,
            @Nullable String title,
            String message) {}

    public enum Level implements Spelled {
        NOTICE,
        WARNING,
        FAILURE
    }

    public enum Status implements Spelled {
        QUEUED,
        IN_PROGRESS,
        COMPLETED
    }

    /** Skipped satisfies a required check, as success does. So does neutral, which Sluice never sends. */
    public enum Conclusion implements Spelled {
        SUCCESS,
        FAILURE,
        CANCELLED,
        SKIPPED,
        TIMED_OUT,
        ACTION_REQUIRED
    }

    public interface Spelled {
        String name();

        @JsonValue
        default String spelling() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
