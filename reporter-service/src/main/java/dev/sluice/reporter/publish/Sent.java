package dev.sluice.reporter.publish;

import dev.sluice.events.Json;
import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.Phase;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.MappedSuperclass;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something of Sluice's on GitHub, with a digest of what it shows there. */
@MappedSuperclass
abstract class Sent {
    private long githubId;
    /** Absent while what it shows is unknown: it was found there, or a write has failed. */
    private @Nullable String digest;

    private String verdict = "";

    @Enumerated(EnumType.STRING)
    private Phase phase = Phase.QUEUED;

    private Instant writtenAt = Instant.EPOCH;
    private int extras;

    Sent() {}

    Sent(long githubId) {
        this.githubId = githubId;
    }

    long githubId() {
        return githubId;
    }

    Shown shown() {
        return new Shown(verdict, phase, writtenAt, extras);
    }

    <T> void created(Draft<T> draft, T content, Budget budget) {
        record(budget.created(draft), digestOf(content));
    }

    /** Writes only if the budget allows it, and the draft differs from what was last sent. */
    <T> void bringTo(Draft<T> draft, Budget.Part part, Budget budget, Consumer<T> write) {
        if (digest != null && !budget.allows(part, shown(), draft)) {
            return;
        }
        T content = draft.render();
        String wanted = digestOf(content);
        if (wanted.equals(digest)) {
            record(shown().matching(draft), wanted);
        } else {
            digest = null;
            write.accept(content);
            record(budget.updated(part, shown(), draft), wanted);
        }
    }

    private void record(Shown shown, String contentDigest) {
        digest = contentDigest;
        verdict = shown.verdict();
        phase = shown.phase();
        writtenAt = shown.at();
        extras = shown.extras();
    }

    private static <T> String digestOf(T content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Json.write(content)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
