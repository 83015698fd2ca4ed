package dev.sluice.provisioner.download;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.OptionalLong;

/** A response as it arrives. A read fails, naming the URL and the cause, if it stalls or ends too soon. */
public final class Body extends InputStream {
    /** A server that sends less than this in the time of a stall has stalled too. */
    private static final int HEADWAY_BYTES = 16 * 1024;

    private final URI uri;
    private final HttpURLConnection connection;
    private final InputStream in;
    private final long length;
    private final Duration stall;
    private long received;
    private long receivedAtHeadway;
    private long nanosSinceHeadway;

    Body(URI uri, HttpURLConnection connection, Duration stall) throws IOException {
        this.uri = uri;
        this.connection = connection;
        this.stall = stall;
        in = connection.getInputStream();
        length = connection.getContentLengthLong();
    }

    public OptionalLong length() {
        return length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
    }

    /** After any redirects. */
    URI uri() {
        return uri;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int wanted) throws IOException {
        long start = System.nanoTime();
        int count;
        try {
            count = in.read(buffer, offset, wanted);
        } catch (SocketTimeoutException e) {
            throw failure("stalled");
        } catch (IOException e) {
            throw failure("broke off (" + e.getMessage() + ")");
        }
        if (count < 0) {
            if (received < length) {
                throw failure("broke off");
            }
            return count;
        }
        received += count;
        nanosSinceHeadway += System.nanoTime() - start;
        if (received - receivedAtHeadway >= HEADWAY_BYTES) {
            receivedAtHeadway = received;
            nanosSinceHeadway = 0;
        } else if (nanosSinceHeadway > stall.toNanos()) {
            throw failure("stalled");
        }
        return count;
    }

    private IOException failure(String what) {
        return new IOException("the download of " + Urls.shown(uri) + " " + what + " after " + received
                + (length < 0 ? "" : " of " + length) + " bytes");
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
