package dev.sluice.reporter.artifacts;

import dev.sluice.service.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/**
 * Reads an archive that a job may have forged, in bounded memory. A fault of the archive is a {@link Refusal}, and one
 * of the connection an {@link UncheckedIOException}.
 */
final class UntrustedTar {
    /** The library holds an entry's long names and extended headers in memory, whatever their size. */
    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private static final int TYPE_OFFSET = 156;

    private final Source source;
    private final TarArchiveInputStream tar;
    private final byte[] skipped = new byte[64 * 1024];
    private int entries;
    private boolean sawEnd;

    UntrustedTar(InputStream upload) {
        source = new Source(new BufferedInputStream(upload));
        tar = new TarArchiveInputStream(source, TarConstants.DEFAULT_RCDSIZE, "UTF-8") {
            @Override
            protected boolean isEOFRecord(byte @Nullable [] record) {
                boolean end = super.isEOFRecord(record);
                sawEnd |= end && record != null;
                // The library keeps all global headers, so they would add up.
                if (record != null && record[TYPE_OFFSET] == TarConstants.LF_PAX_GLOBAL_EXTENDED_HEADER) {
                    throw malformed("it has a global header");
                }
                return end;
            }
        };
    }

    /** Passes over what is left of the entry before. Empty at the end, once the whole upload has come. */
    Optional<TarArchiveEntry> next() {
        while (entries > 0 && read(skipped, 0, skipped.length) >= 0) {}
        TarArchiveEntry entry;
        source.limit = source.count + MAX_HEADER_BYTES;
        try {
            entry = tar.getNextEntry();
        } catch (IOException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw malformed(String.valueOf(e.getMessage()));
        }
        source.limit = Long.MAX_VALUE;
        if (entry == null) {
            if (!sawEnd && source.count > 0) {
                throw malformed("it is cut off");
            }
            while (source.read(skipped, 0, skipped.length) >= 0) {}
            return Optional.empty();
        }
        if (!entry.isCheckSumOK()) {
            throw malformed("a header's checksum is wrong");
        }
        if (entry.isSparse()) {
            throw malformed("it has a sparse file");
        }
        entries++;
        return Optional.of(entry);
    }

    /** Of the present entry. */
    int read(byte[] buffer, int offset, int length) {
        try {
            return tar.read(buffer, offset, length);
        } catch (IOException e) {
            throw malformed("it is cut off");
        }
    }

    private Refusal malformed(String cause) {
        return Refusal.badRequest("The tar archive cannot be read at byte " + source.count + ": " + cause + ".");
    }

    private final class Source extends InputStream {
        private final InputStream upload;
        long count;
        long limit = Long.MAX_VALUE;

        Source(InputStream upload) {
            this.upload = upload;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            if (count > limit) {
                throw malformed("an entry has over 64 KiB of headers");
            }
            try {
                int read = upload.read(buffer, offset, length);
                count += Math.max(read, 0);
                return read;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
