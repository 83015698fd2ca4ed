package dev.sluice.messaging;

import jakarta.inject.Singleton;
import java.sql.PreparedStatement;
import org.hibernate.Session;

/** The ids of the events and memos that the database has taken in. */
@Singleton
final class Seen {
    private final Session database;

    Seen(Session database) {
        this.database = database;
    }

    /** Also notes the id, in the present transaction. */
    boolean isNew(String id) {
        return database.doReturningWork(connection -> {
            try (PreparedStatement insert =
                    connection.prepareStatement("insert into inbox (id) values (?) on conflict do nothing")) {
                insert.setString(1, id);
                return insert.executeUpdate() == 1;
            }
        });
    }
}
