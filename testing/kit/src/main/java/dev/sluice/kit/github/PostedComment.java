package dev.sluice.kit.github;

import java.time.Instant;

/** @param writtenAt when the write that gave it this body arrived */
public record PostedComment(long id, int pullRequest, String author, String body, Instant writtenAt) {
    public boolean isByApp() {
        return author.equals(App.LOGIN);
    }
}
