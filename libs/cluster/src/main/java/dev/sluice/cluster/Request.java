package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call, in the form that prelude.sh reads. */
record Request(
        String verb, List<String> arguments, @Nullable Payload payload) {
    static final byte[] HEARTBEAT = "  \n".getBytes(UTF_8);
    private static final Pattern VERB = Pattern.compile("[a-z_]+");
    /** The helper forks for each chunk. */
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
        StringBuilder header = new StringBuilder("  " + verb + (payload == null ? " 0" : " 1"));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (String argument : arguments) {
            byte[] bytes = argument.getBytes(UTF_8);
            header.append(' ').append(bytes.length);
            body.writeBytes(bytes);
        }
        out.write(header.append('\n').toString().getBytes(UTF_8));
        body.writeTo(out);
        if (payload != null) {
            out.flush();
            OutputStream chunks = new BufferedOutputStream(new Chunks(out), CHUNK_BYTES);
            payload.writeTo(chunks);
            chunks.flush();
            out.write("0\n".getBytes(UTF_8));
        }
        out.flush();
    }

    private static final class Chunks extends OutputStream {
        private final OutputStream out;

        Chunks(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write((length + "\n").getBytes(UTF_8));
            out.write(bytes, offset, length);
        }
    }
}
