package dev.sluice.github;

import dev.sluice.events.Sha;
import dev.sluice.events.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param changedFiles absent in some webhook payloads */
public record PullRequest(
        int number,
        State state,
        boolean draft,
        List<Label> labels,
        End head,
        End base,
        @Nullable Integer changedFiles) {
    public enum State implements Word {
        OPEN,
        CLOSED
    }

    public record Label(String name) {}

    /** @param repo absent once a fork is deleted */
    public record End(Sha sha, String ref, @Nullable Repo repo) {}

    public record Repo(long id) {}

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public boolean isFromFork() {
        return head.repo() == null || !head.repo().equals(base.repo());
    }
}
