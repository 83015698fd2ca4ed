package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Instance;
import dev.sluice.faults.rig.Shell;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.lang.annotation.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Puts one service's database back by some seconds, while Kafka and the other three stay as they are. */
record OlderDatabase(String service) implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        // What admission accepts from now on is about to be erased, and only GitHub still has it.
        scene.rig.webhooks.listAccepted(service.equals("admission"));
        try (Connection connection = scene.rig.database("postgres").connect();
                Statement sql = connection.createStatement()) {
            shutOut(sql);
            sql.execute("create database backup template %1$s owner %1$s".formatted(service));
            sql.execute("alter database %s allow_connections true".formatted(service));
            Thread.sleep(Fault.seconds(random, 5, 10).toMillis());
            shutOut(sql);
            for (Instance instance : scene.rig.instances(service)) {
                Shell.kill(instance.process());
            }
            sql.execute("drop database %s with (force)".formatted(service));
            sql.execute("alter database backup rename to " + service);
        } catch (SQLException e) {
            throw new IOException(e);
        }
        Await.until(service + " is ready again", () -> scene.rig.isReady(service));
        scene.rig.webhooks.listAccepted(false);
    }

    private void shutOut(Statement sql) throws SQLException {
        sql.execute("alter database %s allow_connections false".formatted(service));
        sql.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = '%s'".formatted(service));
    }
}
