package dev.sluice.reporter.publish;

import dev.sluice.events.Json;
import jakarta.persistence.MappedSuperclass;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Something of Sluice's on GitHub, with a digest of what it shows there. */
@MappedSuperclass
abstract class Sent {
    private long githubId;
    private @Nullable String digest;

    Sent() {}

    Sent(long githubId) {
        this.githubId = githubId;
    }

    long githubId() {
        return githubId;
    }

    /** After a write that fails, what it shows is unknown. */
    void bringTo(Object content, Runnable write) {
        if (!digestOf(content).equals(digest)) {
            digest = null;
            write.run();
            shows(content);
        }
    }

    void shows(Object content) {
        digest = digestOf(content);
    }

    private static String digestOf(Object content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Json.write(content)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
