package dev.sluice.scheduler.harvest;

import dev.sluice.cluster.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongFunction;

/** A stream that a helper hands over a part at a time, when asked. A part that is not full is the last. */
final class Parts extends InputStream {
    static final int BYTES = Reply.MAX_BULK;

    private final LongFunction<byte[]> partAt;
    private InputStream part = InputStream.nullInputStream();
    private long fetched;
    private boolean ended;

    Parts(LongFunction<byte[]> partAt) {
        this.partAt = partAt;
    }

    @Override
    public int read() throws IOException {
        return current().read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        return length == 0 ? 0 : current().read(buffer, offset, length);
    }

    private InputStream current() throws IOException {
        if (!ended && part.available() == 0) {
            byte[] bytes = partAt.apply(fetched);
            fetched += bytes.length;
            ended = bytes.length < BYTES;
            part = new ByteArrayInputStream(bytes);
        }
        return part;
    }
}
