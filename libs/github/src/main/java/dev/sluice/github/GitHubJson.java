package dev.sluice.github;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.sluice.events.Json;

/** GitHub's JSON, in which a record's headSha is head_sha. Webhook payloads are read the same way. */
public final class GitHubJson {
    static final ObjectMapper MAPPER =
            Json.MAPPER.copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    private GitHubJson() {}

    /** Throws {@link IllegalArgumentException}, naming the field, for JSON that does not fit the type. */
    public static <T> T read(byte[] json, Class<T> type) {
        return Json.read(json, type, MAPPER.reader());
    }
}
