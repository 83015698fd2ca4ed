package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
@SuppressWarnings("UnusedVariable") // Queries read the run.
class SentCheck extends Sent {
    @Id
    private String externalId;

    private String run;

    SentCheck() {}

    SentCheck(RunId run, String externalId, long githubId) {
        super(githubId);
        this.externalId = externalId;
        this.run = run.value();
    }

    String externalId() {
        return externalId;
    }
}
