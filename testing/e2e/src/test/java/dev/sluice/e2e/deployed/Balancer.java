package dev.sluice.e2e.deployed;

import dev.sluice.embedded.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Plays a Kubernetes Service: each connection goes to the next of these loopback ports that listens. */
final class Balancer implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Integer> ports;
    private int turn;

    Balancer(List<Integer> ports) throws IOException {
        this.ports = ports;
        threads.execute(this::accept);
    }

    URI url() {
        return URI.create("http://" + Ports.LOOPBACK + ":" + listener.getLocalPort());
    }

    private void accept() {
        try {
            while (!listener.isClosed()) {
                pass(listener.accept());
            }
        } catch (IOException closed) {
            threads.shutdown();
        }
    }

    private void pass(Socket client) throws IOException {
        for (int tries = 0; tries < ports.size(); tries++) {
            try {
                Socket server = new Socket(InetAddress.getLoopbackAddress(), ports.get(turn++ % ports.size()));
                threads.execute(() -> copy(client, server));
                threads.execute(() -> copy(server, client));
                return;
            } catch (IOException down) {
                // The next instance may be up.
            }
        }
        client.close();
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException broken) {
            // Both sides learn of it from their closed sockets.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
