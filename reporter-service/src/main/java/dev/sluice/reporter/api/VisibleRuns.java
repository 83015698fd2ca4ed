package dev.sluice.reporter.api;

import dev.sluice.events.RunId;
import dev.sluice.reporter.history.History;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;

/** To a token, another repository's run does not exist. Called in a transaction, for a request below /api. */
@Singleton
public final class VisibleRuns {
    private final History history;
    private final Caller caller;

    VisibleRuns(History history, Caller caller) {
        this.history = history;
        this.caller = caller;
    }

    public RunId require(String run) {
        RunId id;
        try {
            id = new RunId(run);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("run: " + e.getMessage());
        }
        return history.info(id)
                .filter(info -> caller.sees(info.repository().name()))
                .orElseThrow(() -> Refusal.notFound("There is no run " + run + "."))
                .id();
    }
}
