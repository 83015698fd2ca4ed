package dev.sluice.faults.fault;

import dev.sluice.faults.rig.Rig;
import dev.sluice.faults.rig.Shell;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/** Kafka or PostgreSQL. */
record KillServer(String server) implements Fault {
    @Override
    public Target target() {
        return Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException {
        Instant start = Instant.now();
        Shell.kill(scene.rig.sluice().process(server));
        Await.until(server + " is back", () -> isBack(scene.rig, start));
        scene.recoveries.add(new Scene.Recovery(server, Duration.between(start, Instant.now())));
    }

    private boolean isBack(Rig rig, Instant killed) {
        try {
            if (server.equals("kafka")) {
                return Files.getLastModifiedTime(rig.data.resolve("kafka/ready"))
                        .toInstant()
                        .isAfter(killed);
            }
            try (Connection connection = rig.database("postgres").connect()) {
                return connection.isValid(5);
            }
        } catch (IOException | SQLException | IndexOutOfBoundsException notYet) {
            return false;
        }
    }
}
