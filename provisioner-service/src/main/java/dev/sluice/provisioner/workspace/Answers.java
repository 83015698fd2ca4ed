package dev.sluice.provisioner.workspace;

import dev.sluice.events.AttemptId;
import dev.sluice.events.ResultEvent;
import dev.sluice.messaging.Outbox;
import dev.sluice.provisioner.log.ProvisionLog;
import jakarta.inject.Singleton;
import java.util.Map;

/** Tells the scheduler, and whoever reads the run, how a preparation has gone. Call it inside a transaction. */
@Singleton
final class Answers {
    private final Outbox outbox;
    private final ProvisionLog log;

    Answers(Outbox outbox, ProvisionLog log) {
        this.outbox = outbox;
        this.log = log;
    }

    void send(Workspace workspace) {
        workspace.answer().ifPresent(outbox::send);
    }

    void nameToolchains(AttemptId attempt, Map<String, String> versions) {
        if (!versions.isEmpty()) {
            outbox.send(new ResultEvent.ToolchainsProvided(attempt, versions));
        }
    }

    /** For a workspace that has just left the stage PREPARING. */
    void conclude(Workspace workspace) {
        send(workspace);
        if (workspace.problem != null) {
            log.line(workspace.id(), workspace.problem);
        }
        log.close(workspace.id());
    }
}
