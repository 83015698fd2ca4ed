package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a helper sends. Lines between frames come from login scripts, and are skipped. */
record Frame(Kind kind, Reply content) {
    private static final Pattern HEADER =
            Pattern.compile("sluice-frame (ready|reply|notice) (\\d{1,3}) (\\d{1,7}) (\\d{1,5})");
    private static final int MAX_CHATTER = 1024 * 1024;

    enum Kind {
        READY,
        REPLY,
        NOTICE
    }

    static Frame read(InputStream in) throws IOException {
        Matcher header = nextHeader(in);
        byte[] stdout = take(in, Integer.parseInt(header.group(3)), Reply.MAX_BULK);
        byte[] stderr = take(in, Integer.parseInt(header.group(4)), Reply.MAX_STDERR);
        return new Frame(
                Kind.valueOf(header.group(1).toUpperCase(Locale.ROOT)),
                new Reply(Integer.parseInt(header.group(2)), stdout, new String(stderr, UTF_8).strip()));
    }

    private static Matcher nextHeader(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int skipped = 0; skipped < MAX_CHATTER; skipped++) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException("the helper ended");
            }
            if (next != '\n') {
                line.append((char) next);
                continue;
            }
            Matcher header = HEADER.matcher(line);
            if (header.matches()) {
                return header;
            }
            line.setLength(0);
        }
        throw new IOException("the login printed more than 1 MiB");
    }

    private static byte[] take(InputStream in, int size, int limit) throws IOException {
        if (size > limit) {
            throw new IOException("the helper announced " + size + " bytes, and the limit is " + limit);
        }
        byte[] bytes = new byte[size];
        if (in.readNBytes(bytes, 0, size) < size) {
            throw new EOFException("the helper ended within a reply");
        }
        return bytes;
    }
}
