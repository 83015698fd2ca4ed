package dev.sluice.messaging;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Statements that join the present transaction, or else have a connection only while they run. Ids and enums go as text. */
@Singleton
public final class Sql {
    private final DataSource database;

    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(DataSource database) {
        this.database = database;
    }

    public int update(String sql, @Nullable Object... values) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    public <T> List<T> list(String sql, Row<T> reader, @Nullable Object... values) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            List<T> all = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet row = statement.getResultSet()) {
                    while (row.next()) {
                        all.add(reader.read(row));
                    }
                }
            }
            return all;
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    public <T> Optional<T> first(String sql, Row<T> reader, @Nullable Object... values) {
        return list(sql, reader, values).stream().findFirst();
    }

    /** Returns whether the statement gave a row. */
    public boolean run(String sql, @Nullable Object... values) {
        return !list(sql, row -> true, values).isEmpty();
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Instant time) {
                value = Timestamp.from(time);
            } else if (value instanceof Collection<?> items) {
                value = items.stream().map(String::valueOf).toArray(String[]::new);
            } else if (value instanceof Enum<?> || value instanceof RunId || value instanceof AttemptId) {
                value = value.toString();
            }
            statement.setObject(i + 1, value);
        }
    }
}
