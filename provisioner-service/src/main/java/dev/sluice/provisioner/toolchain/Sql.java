package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Statements within the present transaction. Ids and enums go as text. */
@Singleton
final class Sql {
    private final DataSource database;

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(DataSource database) {
        this.database = database;
    }

    int update(String sql, @Nullable Object... values) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    <T> List<T> query(Row<T> reader, String sql, @Nullable Object... values) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            List<T> all = new ArrayList<>();
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    all.add(reader.read(row));
                }
            }
            return all;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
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
