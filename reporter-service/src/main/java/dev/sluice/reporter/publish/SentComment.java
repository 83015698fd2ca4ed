package dev.sluice.reporter.publish;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class SentComment extends Sent {
    /** The repository, the pull request and the comment's marker. */
    @Id
    @SuppressWarnings("UnusedVariable")
    private String thread;

    SentComment() {}

    SentComment(String thread, long githubId) {
        super(githubId);
        this.thread = thread;
    }
}
