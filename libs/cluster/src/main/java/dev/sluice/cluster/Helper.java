package dev.sluice.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A long-lived helper script on a cluster. It answers one call at a time, and is started again by the next call when
 * it has ended. A call that gets no reply throws {@link ClusterFailure}, and is never repeated here.
 */
public final class Helper {
    private final Supplier<HelperProcess> starter;
    private volatile @Nullable HelperProcess process;

    Helper(Supplier<HelperProcess> starter) {
        this.starter = starter;
    }

    /** Called on the thread that reads replies, so it must neither block nor call the helper. */
    public interface Listener {
        /** What the script passed to {@code notify}. */
        void noticed(String notice);

        /** The script has ended, and what it kept in variables is gone. */
        default void ended() {}
    }

    /** Arguments may hold any character but NUL, as in every Unix command. */
    public Reply call(String verb, List<String> arguments, Duration timeout) {
        return call(new Request(verb, arguments, null), timeout);
    }

    public Reply call(String verb, List<String> arguments, Payload payload, Duration timeout) {
        return call(new Request(verb, arguments, payload), timeout);
    }

    private synchronized Reply call(Request request, Duration timeout) {
        return running().call(request, timeout);
    }

    /** Connects now, so that the first call does not have to. */
    public synchronized void start() {
        running();
    }

    private HelperProcess running() {
        HelperProcess current = process;
        if (current == null || current.hasEnded()) {
            current = starter.get();
            process = current;
        }
        return current;
    }

    /** Ends the script, and fails a call that waits for it. */
    public void stop() {
        HelperProcess current = process;
        if (current != null) {
            current.end(new IOException("it was stopped"));
        }
    }
}
