package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call, in the form that prelude.sh reads. */
record Request(
        String verb, List<String> arguments, @Nullable Payload payload) {
    static final byte[] HEARTBEAT = "  \n".getBytes(UTF_8);
    private static final Pattern VERB = Pattern.compile("[a-z_]+");
    /** The helper forks for each chunk. */
    private static final int SMALL_BYTES = 8 * 1024;

    private static final int CHUNK_BYTES = 2 * 1024 * 1024;

    Request {
        if (!VERB.matcher(verb).matches()) {
            throw new IllegalArgumentException("a verb is lower-case letters and underscores, not " + verb);
        }
        if (arguments.stream().anyMatch(argument -> argument.indexOf('\0') >= 0)) {
            throw new IllegalArgumentException("an argument of " + verb + " holds a NUL character");
        }
    }

    void writeTo(OutputStream out) throws IOException {
        if (payload == null) {
            writeHead(out, "0", arguments);
        } else {
            Carrier carrier = new Carrier(out);
            payload.writeTo(carrier);
            carrier.finish();
        }
        out.flush();
    }

    private void writeHead(OutputStream out, String kind, List<String> words) throws IOException {
        StringBuilder header = new StringBuilder("  " + verb + " " + kind);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (String word : words) {
            byte[] bytes = word.getBytes(UTF_8);
            header.append(' ').append(bytes.length);
            body.writeBytes(bytes);
        }
        out.write(header.append('\n').toString().getBytes(UTF_8));
        body.writeTo(out);
    }

    /** Holds a payload back until it is known whether it is small. Each chunk of a large one costs the helper two forks. */
    private final class Carrier extends OutputStream {
        private final OutputStream out;
        private final ByteArrayOutputStream held = new ByteArrayOutputStream();
        private boolean large;

        Carrier(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            held.write(bytes, offset, length);
            if (!large && held.size() > SMALL_BYTES) {
                large = true;
                writeHead(out, "1", arguments);
                out.flush();
            }
            if (held.size() >= CHUNK_BYTES) {
                writeChunk();
            }
        }

        void finish() throws IOException {
            if (large) {
                writeChunk();
                out.write("0\n".getBytes(UTF_8));
            } else {
                String escaped = HexFormat.of().withPrefix("\\x").formatHex(held.toByteArray());
                writeHead(
                        out,
                        "small",
                        Stream.concat(Stream.of(escaped), arguments.stream()).toList());
            }
        }

        private void writeChunk() throws IOException {
            if (held.size() > 0) {
                out.write((held.size() + "\n").getBytes(UTF_8));
                held.writeTo(out);
                held.reset();
            }
        }
    }
}
