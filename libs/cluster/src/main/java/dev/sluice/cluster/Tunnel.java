package dev.sluice.cluster;

import com.jcraft.jsch.Channel;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Proxy;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SocketFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The way through a jump host. It is no forwarded port, which other users of this machine could use too. It stands in
 * for a socket, because JSch notices a silent server only by a socket's timeout.
 */
final class Tunnel extends Socket implements Proxy {
    private static final int MAX_PACKETS = 256;

    private final Session jump;
    private final BlockingQueue<ByteBuffer> packets = new LinkedBlockingQueue<>(MAX_PACKETS);
    private OutputStream out = OutputStream.nullOutputStream();
    private volatile int timeoutMillis;
    private volatile boolean ended;

    /** Closing the tunnel closes the session. */
    Tunnel(Session jump) {
        this.jump = jump;
    }

    @Override
    public void connect(SocketFactory unused, String host, int port, int timeout) throws IOException, JSchException {
        Channel channel = jump.getStreamForwarder(host, port);
        channel.setOutputStream(new Arrivals());
        out = channel.getOutputStream();
        try {
            channel.connect(timeout);
        } catch (JSchException e) {
            throw new JSchException("the jump host " + jump.getHost() + " forwards no connection to it", e);
        }
    }

    @Override
    public InputStream getInputStream() {
        return new Reader();
    }

    @Override
    public OutputStream getOutputStream() {
        return out;
    }

    @Override
    public Socket getSocket() {
        return this;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The field is volatile.
    public void setSoTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Each step may be repeated.
    public void close() {
        end();
        jump.disconnect();
    }

    /** The empty packet wakes a reader. If there is no room for it, no reader waits. */
    private void end() {
        ended = true;
        packets.offer(ByteBuffer.allocate(0));
    }

    private final class Arrivals extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer packet = ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length));
            try {
                while (!packets.offer(packet, 1, TimeUnit.SECONDS)) {
                    if (ended) {
                        throw new IOException("the tunnel is closed");
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }

        @Override
        public void close() {
            end();
        }
    }

    private final class Reader extends InputStream {
        private ByteBuffer current = ByteBuffer.allocate(0);

        @Override
        public int read() throws IOException {
            return fill() ? Byte.toUnsignedInt(current.get()) : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int size = Math.min(length, current.remaining());
            current.get(bytes, offset, size);
            return size;
        }

        private boolean fill() throws IOException {
            while (!current.hasRemaining() && !(ended && packets.isEmpty())) {
                current = next();
            }
            return current.hasRemaining();
        }

        private ByteBuffer next() throws IOException {
            try {
                ByteBuffer packet =
                        packets.poll(timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis, TimeUnit.MILLISECONDS);
                if (packet == null) {
                    throw new SocketTimeoutException("Read timed out");
                }
                return packet;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("interrupted", e);
            }
        }
    }
}
