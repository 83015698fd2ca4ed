package dev.sluice.reporter.artifacts;

import dev.sluice.reporter.store.Store;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.concurrent.ExecutorService;
import org.apache.commons.io.IOUtils;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** Reads the next piece only once the last has left, so a slow client holds one piece of memory, and no thread. */
@Provider
public class SliceWriter implements ServerMessageBodyWriter<Slice> {
    private static final Logger LOG = Logger.getLogger(SliceWriter.class);
    private static final int PIECE_BYTES = 256 * 1024;

    private final Store store;
    private final ExecutorService workers;

    SliceWriter(Store store, ExecutorService workers) {
        this.store = store;
        this.workers = workers;
    }

    @Override
    public void writeResponse(Slice slice, Type type, ServerRequestContext context) {
        InputStream bytes = open(slice);
        var request = (ResteasyReactiveRequestContext) context;
        // Over HTTP/1.1 Vert.x wants it before the first write, which is when the other headers are added.
        request.serverResponse().setResponseHeader("Content-Length", Long.toString(slice.length()));
        request.suspend();
        send(slice, bytes, slice.length(), request);
    }

    private void send(Slice slice, InputStream bytes, long left, ResteasyReactiveRequestContext request) {
        try {
            byte[] piece = new byte[(int) Math.min(PIECE_BYTES, left)];
            if (bytes.readNBytes(piece, 0, piece.length) < piece.length) {
                throw new EOFException("it is shorter than its index says");
            }
            if (piece.length == left) {
                bytes.close();
                request.serverResponse().end(piece);
                request.resume();
                return;
            }
            request.serverResponse()
                    .write(
                            piece,
                            clientGone -> workers.execute(() -> {
                                if (clientGone == null) {
                                    send(slice, bytes, left - piece.length, request);
                                } else {
                                    breakOff(bytes, request);
                                }
                            }));
        } catch (IOException | RuntimeException e) {
            LOG.warnf("Cannot send %s: %s", slice.object(), e);
            breakOff(bytes, request);
        }
    }

    /** The client has been told the length, so it sees that the body is not whole. */
    private static void breakOff(InputStream bytes, ResteasyReactiveRequestContext request) {
        IOUtils.closeQuietly(bytes);
        request.serverRequest().closeConnection();
        request.resume();
    }

    private InputStream open(Slice slice) {
        return store.read(slice.object(), slice.from(), slice.length());
    }

    @Override
    public void writeTo(
            Slice slice,
            Class<?> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        try (InputStream bytes = open(slice)) {
            bytes.transferTo(out);
        }
    }

    @Override
    public boolean isWriteable(
            Class<?> type, Type genericType, ResteasyReactiveResourceInfo target, MediaType mediaType) {
        return type == Slice.class;
    }

    @Override
    public boolean isWriteable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return type == Slice.class;
    }
}
