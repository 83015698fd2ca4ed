package dev.sluice.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A verb's stdin, of any length. It is written on another thread while the call waits. */
@FunctionalInterface
public interface Payload {
    void writeTo(OutputStream out) throws IOException;

    static Payload of(InputStream in) {
        return in::transferTo;
    }

    static Payload of(Path file) {
        return out -> Files.copy(file, out);
    }
}
