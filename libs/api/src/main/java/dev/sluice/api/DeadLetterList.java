package dev.sluice.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records that a service could not handle, newest first.
 *
 * @param total how many there are, beyond the limit too
 */
public record DeadLetterList(List<Entry> letters, long total) {
    public static final int MAX_LIMIT = 10_000;

    /** @param origin where the record lies, as TOPIC/PARTITION/OFFSET */
    public record Entry(String id, Instant at, String origin, String service, String reason) {}

    /** @param value the record's first 900,000 bytes, read as UTF-8 */
    public record Whole(Entry letter, @Nullable String key, Map<String, String> headers, String value) {}
}
