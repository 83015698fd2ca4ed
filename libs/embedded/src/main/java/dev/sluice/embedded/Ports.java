package dev.sluice.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    // Below the range of outgoing connections, which could take a port while its server starts or restarts.
    private static final int FIRST = 20_000;
    private static final int LAST = 32_000;
    private static final Set<Integer> GIVEN = new HashSet<>();

    private Ports() {}

    /** The first of so many free loopback ports in a row. */
    public static synchronized int free(int count) {
        int first = ThreadLocalRandom.current()
                .ints(1000, FIRST, LAST)
                .filter(start ->
                        IntStream.range(start, start + count).allMatch(port -> !GIVEN.contains(port) && isFree(port)))
                .findFirst()
                .orElseThrow(() -> new StartFailure("no port between " + FIRST + " and " + LAST + " is free"));
        IntStream.range(first, first + count).forEach(GIVEN::add);
        return first;
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
