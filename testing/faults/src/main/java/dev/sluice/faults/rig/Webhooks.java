package dev.sluice.faults.rig;

import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Delivers as GitHub does: side by side, once, and with an entry in the App's list whatever the outcome. */
public final class Webhooks implements AutoCloseable {
    public enum Mishap {
        NONE,
        DROPPED,
        DOUBLED,
        REORDERED
    }

    private final StandInGitHub github;
    private final List<URI> doors;
    private final AtomicInteger sent = new AtomicInteger();
    private final ExecutorService senders = Executors.newCachedThreadPool();
    private final Deque<Webhook> heldBack = new ArrayDeque<>();
    private Mishap mishap = Mishap.NONE;
    private volatile boolean listsAccepted;

    /** @param doors which take turns */
    Webhooks(StandInGitHub github, List<URI> doors) {
        this.github = github;
        this.doors = doors;
    }

    public synchronized void send(Webhook webhook) {
        switch (mishap) {
            case NONE -> senders.execute(() -> deliver(webhook));
            case DROPPED -> github.lose(webhook);
            case DOUBLED -> {
                senders.execute(() -> deliver(webhook));
                senders.execute(() -> deliver(webhook));
                heldBack.push(webhook);
            }
            case REORDERED -> heldBack.push(webhook);
        }
    }

    /** Those that were held back then go, the newest first. */
    public synchronized void suffer(Mishap next) {
        mishap = next;
        List<Webhook> late = List.copyOf(heldBack);
        heldBack.clear();
        senders.execute(() -> late.forEach(this::deliver));
    }

    /** GitHub lists them all. Here an accepted one is usually left off, so that recovery cannot make up for its loss. */
    public void listAccepted(boolean listed) {
        listsAccepted = listed;
    }

    private void deliver(Webhook webhook) {
        try {
            int status = webhook.deliverTo(doors.get(sent.getAndIncrement() % doors.size()))
                    .statusCode();
            if (status != 202 || listsAccepted) {
                github.listDelivery(webhook, Instant.now(), status);
            }
        } catch (UncheckedIOException e) {
            github.lose(webhook);
        }
    }

    @Override
    public void close() {
        senders.shutdownNow();
    }
}
