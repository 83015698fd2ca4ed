package dev.sluice.reporter.retention;

import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.events.RunId;
import jakarta.inject.Singleton;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import org.hibernate.Session;

/** Stands before all that is written of a run, so that nothing comes back once retention has removed it. */
@Singleton
public final class KeptRuns {
    private final Session database;

    KeptRuns(Session database) {
        this.database = database;
    }

    /**
     * False if the run has been removed. Else it stays until the present transaction ends, and if it is not known yet,
     * it is noted, so that what is written of it goes even if it never becomes known.
     */
    public boolean keep(RunId run) {
        // Plain JDBC, since a query through Hibernate would flush a batch's changes at every event.
        return database.doReturningWork(connection -> {
            try (PreparedStatement query = connection.prepareStatement("select keep_run(?, ?)")) {
                query.setString(1, run.value());
                query.setString(2, lockOf(run));
                try (ResultSet answer = query.executeQuery()) {
                    return answer.next() && answer.getBoolean(1);
                }
            }
        });
    }

    /** As {@link #keep}; true for an event that is about no run. */
    public boolean keepRunOf(Event event) {
        if (event instanceof RunEvent.RunChanged change) {
            return keep(change.run().id());
        }
        if (event instanceof ResultEvent result) {
            return keep(result.attempt().run());
        }
        return !(event instanceof LogChunk chunk) || keep(chunk.attempt().run());
    }

    static String lockOf(RunId run) {
        return "keep " + run;
    }
}
