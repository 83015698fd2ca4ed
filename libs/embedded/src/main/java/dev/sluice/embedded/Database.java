package dev.sluice.embedded;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** A PostgreSQL database and the role that owns it. */
public record Database(String host, int port, String name, String user, String password) {
    public String jdbcUrl() {
        return "jdbc:postgresql://" + host + ":" + port + "/" + name;
    }

    public Connection connect() throws SQLException {
        Properties login = new Properties();
        login.setProperty("user", user);
        login.setProperty("password", password);
        // DriverManager would miss the driver under a test's class loader.
        return new org.postgresql.Driver().connect(jdbcUrl(), login);
    }

    /** As a superuser, makes what is missing of a role and a database of that name, which no other role can open. */
    public Database provide(String owner, String ownersPassword) throws SQLException {
        try (Connection connection = connect();
                java.sql.Statement sql = connection.createStatement()) {
            String identifier = sql.enquoteIdentifier(owner, true);
            String literal = sql.enquoteLiteral(owner);
            boolean hasRole = sql.executeQuery("select from pg_roles where rolname = " + literal)
                    .next();
            sql.execute((hasRole ? "alter" : "create") + " role " + identifier + " login password "
                    + sql.enquoteLiteral(ownersPassword));
            if (!sql.executeQuery("select from pg_database where datname = " + literal)
                    .next()) {
                sql.execute("create database " + identifier + " owner " + identifier);
            }
            sql.execute("revoke all on database " + identifier + " from public");
        }
        return new Database(host, port, owner, owner, ownersPassword);
    }

    @Override
    public String toString() {
        return jdbcUrl();
    }
}
