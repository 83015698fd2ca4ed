package dev.sluice.reporter.publish;

import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent;
import dev.sluice.reporter.report.Reply;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Entity
class DueReply {
    @Id
    private String id;

    private String repository;
    private long installation;
    private int pr;
    private String text;
    private int failures;
    private @Nullable Instant notBefore;

    record Key(String id, long installation) {}

    DueReply() {}

    DueReply(RunEvent.Replied reply, long installation) {
        this.id = reply.id();
        this.repository = reply.repository().name();
        this.installation = installation;
        this.pr = reply.pr();
        this.text = reply.text();
    }

    Key key() {
        return new Key(id, installation);
    }

    String id() {
        return id;
    }

    Repository repository() {
        return new Repository(repository, installation);
    }

    int pullRequest() {
        return pr;
    }

    Reply reply() {
        return Reply.of(id, text);
    }

    int failures() {
        return failures;
    }

    Optional<Instant> notBefore() {
        return Optional.ofNullable(notBefore);
    }

    void postpone(Instant until) {
        failures++;
        notBefore = until;
    }
}
