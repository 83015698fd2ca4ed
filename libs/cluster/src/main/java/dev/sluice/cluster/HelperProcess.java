package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cluster.ClusterFailure.Kind;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One life of a helper. Its streams have threads of their own, so a stalled network cannot hold a caller. */
final class HelperProcess {
    private static final Duration START_TIME = Duration.ofSeconds(60);
    private static final int HEARTBEAT_SECONDS = 10;
    private static final int MAX_COMPLAINT = 2000;

    private final Transport.Shell shell;
    private final Helper.Listener listener;
    private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor(HelperProcess::daemon);
    private final AtomicReference<@Nullable Exception> endedBy = new AtomicReference<>();
    private final CompletableFuture<String> complaint = new CompletableFuture<>();
    private volatile CompletableFuture<Reply> awaited = new CompletableFuture<>();

    private HelperProcess(Transport.Shell shell, Helper.Listener listener) {
        this.shell = shell;
        this.listener = listener;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed heartbeat ends the process.
    static HelperProcess start(Transport.Shell shell, byte[] opening, Helper.Listener listener) {
        HelperProcess process = new HelperProcess(shell, listener);
        Runnable heartbeat = () -> process.write(out -> out.write(Request.HEARTBEAT));
        process.writer.scheduleWithFixedDelay(heartbeat, HEARTBEAT_SECONDS, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
        daemon(process::readFrames).start();
        daemon(process::readComplaint).start();
        try {
            process.exchange(out -> out.write(opening), START_TIME);
            return process;
        } catch (IOException e) {
            String said =
                    process.complaint.completeOnTimeout("", 1, TimeUnit.SECONDS).join();
            throw new ClusterFailure(
                    Kind.HELPER_FAILED, "cannot start the helper: " + (said.isEmpty() ? e.getMessage() : said), e);
        }
    }

    Reply call(Request request, Duration timeout) {
        try {
            return exchange(request::writeTo, timeout);
        } catch (IOException e) {
            throw new ClusterFailure(Kind.NO_REPLY, "no reply to " + request.verb() + ": " + e.getMessage(), e);
        }
    }

    boolean hasEnded() {
        return endedBy.get() != null;
    }

    private Reply exchange(Payload message, Duration timeout) throws IOException {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        awaited = reply;
        try {
            writer.execute(() -> write(message));
            return reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            end(new IOException("timed out after " + timeout.toSeconds() + " s"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            end(new IOException("interrupted"));
        } catch (ExecutionException | RejectedExecutionException e) {
            end(e);
        }
        Exception cause = Objects.requireNonNull(endedBy.get());
        throw new IOException(cause.getMessage(), cause);
    }

    private void write(Payload message) {
        try {
            message.writeTo(shell.stdin());
            shell.stdin().flush();
        } catch (IOException | RuntimeException e) {
            end(e);
        }
    }

    private void readFrames() {
        InputStream in = new BufferedInputStream(shell.stdout());
        try {
            while (!hasEnded()) {
                Frame frame = Frame.read(in);
                switch (frame.kind()) {
                    case READY, REPLY -> awaited.complete(frame.content());
                    case NOTICE -> listener.noticed(frame.content().stdout());
                }
            }
        } catch (IOException | RuntimeException e) {
            end(e);
        }
        discard(in);
    }

    /** The end of stderr says why a helper did not start. */
    private void readComplaint() {
        StringBuilder said = new StringBuilder();
        byte[] buffer = new byte[MAX_COMPLAINT];
        try {
            for (int size = shell.stderr().read(buffer);
                    size >= 0;
                    size = shell.stderr().read(buffer)) {
                said.append(new String(buffer, 0, size, UTF_8));
                said.delete(0, Math.max(0, said.length() - MAX_COMPLAINT));
            }
        } catch (IOException e) {
            end(e);
        }
        complaint.complete(said.toString().strip());
    }

    /** Bytes left unread in one channel would stall the whole SSH connection. */
    private void discard(InputStream in) {
        try {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            end(e);
        }
    }

    void end(Exception cause) {
        if (endedBy.compareAndSet(null, cause)) {
            writer.shutdownNow();
            awaited.completeExceptionally(cause);
            daemon(this::hangUp).start();
            listener.ended();
        }
    }

    /** Hanging up closes stderr, so a helper that is dying gets a moment to say why. */
    private void hangUp() {
        complaint.copy().completeOnTimeout("", 200, TimeUnit.MILLISECONDS).join();
        shell.hangUp().run();
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "cluster-helper");
        thread.setDaemon(true);
        return thread;
    }
}
