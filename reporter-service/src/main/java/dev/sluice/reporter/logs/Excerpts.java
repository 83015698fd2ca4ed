package dev.sluice.reporter.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.hibernate.Session;

/** The stored excerpts, read inside the caller's transaction. One appears once both the verdict and the log are in. */
@Singleton
public final class Excerpts {
    private final Session database;

    Excerpts(Session database) {
        this.database = database;
    }

    public Optional<Excerpt> of(AttemptId attempt) {
        return Optional.ofNullable(where("attempt", attempt.toString()).get(attempt));
    }

    public Map<AttemptId, Excerpt> of(RunId run) {
        return where("run", run.value());
    }

    private Map<AttemptId, Excerpt> where(String column, String value) {
        Map<AttemptId, Excerpt> found = new HashMap<>();
        database.createNativeQuery(
                        "select attempt, excerpt from log_excerpt where excerpt is not null and " + column + " = ?1",
                        Object[].class)
                .setParameter(1, value)
                .list()
                .forEach(row -> found.put(
                        AttemptId.fromString((String) row[0]),
                        Json.read(((String) row[1]).getBytes(UTF_8), Excerpt.class)));
        return found;
    }
}
