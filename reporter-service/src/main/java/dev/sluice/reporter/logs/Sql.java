package dev.sluice.reporter.logs;

import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Statements that join the present transaction. Outside one, each has a connection only while it runs. */
@Singleton
final class Sql {
    private final DataSource pool;

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(DataSource pool) {
        this.pool = pool;
    }

    <T> List<T> list(String sql, Row<T> reader, @Nullable Object... values) {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            List<T> found = new ArrayList<>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        found.add(reader.read(rows));
                    }
                }
            }
            return found;
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    <T> Optional<T> first(String sql, Row<T> reader, @Nullable Object... values) {
        return list(sql, reader, values).stream().findFirst();
    }

    /** Returns whether the statement gave a row. */
    boolean run(String sql, @Nullable Object... values) {
        return !list(sql, row -> true, values).isEmpty();
    }
}
