package dev.sluice.reporter.logs;

import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import dev.sluice.messaging.AboutRun;

/** One of an attempt's two logs. */
public record LogId(AttemptId attempt, LogChunk.Part part) implements AboutRun {
    public static LogId job(AttemptId attempt) {
        return new LogId(attempt, LogChunk.Part.JOB);
    }

    public static LogId provision(AttemptId attempt) {
        return new LogId(attempt, LogChunk.Part.PROVISION);
    }

    static LogId named(String name) {
        AttemptId attempt = AttemptId.fromString(name.split("\\.", -1)[0]);
        return name.contains(".") ? provision(attempt) : job(attempt);
    }

    /** Its key in the database. */
    public String name() {
        return part == LogChunk.Part.JOB ? attempt.toString() : attempt + "." + part.word();
    }

    String storeFolder() {
        return attempt.run() + "/logs/" + name() + "/";
    }

    String storeKey() {
        return storeFolder() + "log";
    }

    @Override
    public RunId run() {
        return attempt.run();
    }
}
