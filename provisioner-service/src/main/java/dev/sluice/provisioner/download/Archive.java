package dev.sluice.provisioner.download;

import dev.sluice.cluster.Payload;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An archive on its way from a server to a cluster. One buffer is filled while the other is sent. When the archive
 * is at fault, the payload just ends, so that the helper lives on, and {@link #check} tells why.
 */
public final class Archive implements Payload {
    /** The helper forks for each chunk. */
    private static final int CHUNK = 8 * 1024 * 1024;

    private static final int END_MARK = 512;
    private static final long MAX_GIB = 200;

    /** The helper gives up on a caller that stays silent, so a slow server gets short chunks. */
    private static final Duration LONGEST_FILL = Duration.ofSeconds(2);

    private final String fileName;
    private final InputStream body;
    private final @Nullable String sha256;
    private final MessageDigest digest = sha256();
    private final Compression decoded;
    private final boolean sendsPlainTar;
    private volatile @Nullable Obstacle fault;
    private long sent;
    private long trailingZeros;

    /** @param clusterDecodes whether the archive can travel as it is */
    public Archive(String fileName, InputStream body, @Nullable String sha256, boolean clusterDecodes) {
        this.fileName = fileName;
        this.body = new Download(sha256 == null ? body : new DigestInputStream(body, digest));
        this.sha256 = sha256;
        decoded = clusterDecodes ? Compression.NONE : Compression.of(fileName);
        sendsPlainTar = !clusterDecodes || Compression.of(fileName) == Compression.NONE;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        ExecutorService reader = Executors.newSingleThreadExecutor();
        try (InputStream in = reader.submit(() -> decoded.decode(body)).get()) {
            byte[][] buffers = new byte[2][CHUNK];
            int size = reader.submit(() -> fill(in, buffers[0])).get();
            for (int turn = 0; size > 0; turn ^= 1) {
                byte[] spare = buffers[turn ^ 1];
                Future<Integer> next = reader.submit(() -> fill(in, spare));
                out.write(buffers[turn], 0, size);
                out.flush();
                size = next.get();
            }
            fault = judge().orElse(null);
        } catch (ExecutionException e) {
            fault = explain(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            reader.shutdownNow();
        }
    }

    /** Throws what was wrong with the download or the archive. */
    public void check() {
        Obstacle found = fault;
        if (found != null) {
            throw found;
        }
    }

    private int fill(InputStream in, byte[] bytes) throws IOException {
        long start = System.nanoTime();
        int size = 0;
        while (size < CHUNK && (size == 0 || System.nanoTime() - start < LONGEST_FILL.toNanos())) {
            int count = in.read(bytes, size, CHUNK - size);
            if (count < 0) {
                break;
            }
            size += count;
        }
        int zeros = 0;
        while (zeros < Math.min(size, END_MARK) && bytes[size - 1 - zeros] == 0) {
            zeros++;
        }
        trailingZeros = zeros == size ? trailingZeros + zeros : zeros;
        sent += size;
        if (sent > MAX_GIB << 30) {
            throw new Obstacle(Outlook.LASTING, fileName + " is larger than the limit of " + MAX_GIB + " GiB.");
        }
        return size;
    }

    private Optional<Obstacle> judge() {
        String actual = HexFormat.of().formatHex(digest.digest());
        if (sha256 != null && !sha256.equals(actual)) {
            return Optional.of(new Obstacle(
                    Outlook.LASTING,
                    fileName + " has the sha256 " + actual + ", but the pipeline expects " + sha256 + "."));
        }
        // tar itself is content with an archive that was cut between two files.
        return sendsPlainTar && trailingZeros < END_MARK
                ? Optional.of(new Obstacle(
                        Outlook.LASTING, fileName + " is corrupt or cut short: it does not end as a tar archive does."))
                : Optional.empty();
    }

    private Obstacle explain(Throwable cause) {
        if (cause instanceof Obstacle obstacle) {
            return obstacle;
        }
        return new Obstacle(
                Outlook.LASTING,
                "Cannot read " + fileName + ", which is corrupt or cut short: "
                        + Objects.requireNonNullElse(cause.getMessage(), "it ends too early"));
    }

    /** Tells a failure of the network, which may pass, from a decoder's. */
    private final class Download extends FilterInputStream {
        Download(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            try {
                return in.read(bytes, offset, length);
            } catch (IOException e) {
                throw new Obstacle(Outlook.DOUBTFUL, "Cannot download " + fileName + ": " + e.getMessage() + ".");
            }
        }
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
