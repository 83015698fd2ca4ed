package dev.sluice.provisioner;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A relay to an sshd on loopback, which counts what is sent and can break off or stall. */
final class Wire implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong cutAt = new AtomicLong(Long.MAX_VALUE);
    private final AtomicInteger cuts = new AtomicInteger();
    private volatile CompletableFuture<Void> flowing = CompletableFuture.completedFuture(null);

    Wire(int sshd) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), sshd);
                    threads.execute(() -> copy(client, server, true));
                    threads.execute(() -> copy(server, client, false));
                }
            } catch (IOException closed) {
                // The tests are over.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    long sent() {
        return sent.get();
    }

    int cuts() {
        return cuts.get();
    }

    void cutOnceAfter(long bytes) {
        cutAt.set(sent.get() + bytes);
    }

    void stall() {
        flowing = new CompletableFuture<>();
    }

    void resume() {
        flowing.complete(null);
    }

    private void copy(Socket from, Socket to, boolean towardsCluster) {
        byte[] buffer = new byte[16 * 1024];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
                if (towardsCluster && sent.addAndGet(size) > cutAt.get()) {
                    cutAt.set(Long.MAX_VALUE);
                    cuts.incrementAndGet();
                    return;
                }
                flowing.join();
                to.getOutputStream().write(buffer, 0, size);
            }
        } catch (IOException closed) {
            // The other direction has ended.
        }
    }

    @Override
    public void close() throws IOException {
        resume();
        listener.close();
        threads.shutdownNow();
    }
}
