package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Event;
import dev.sluice.provisioner.Obstacle;
import jakarta.inject.Singleton;
import java.io.IOException;

/** Gives attempts their toolchains. */
@Singleton
public final class Toolchains {
    /** Call it outside a transaction. It never waits for a download or a build. Throws an {@link Obstacle}. */
    public Outcome provide(String login, AttemptId attempt, AttemptSpec spec, KeyFiles keyFiles) throws IOException {
        throw new Obstacle(Obstacle.Outlook.LASTING, "Toolchains are not built yet.");
    }

    /** Call it with every event that the provisioner gets, inside the handler's transaction. */
    public void note(Event event) {}
}
