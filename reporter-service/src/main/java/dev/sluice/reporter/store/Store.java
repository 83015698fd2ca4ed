package dev.sluice.reporter.store;

import java.io.InputStream;

/**
 * Where the large things of a run are kept. A key is names joined by slashes, and the first is the run's id. Every
 * failure is an {@link java.io.UncheckedIOException}.
 */
public interface Store {
    /** Once this returns the object is durable, and has replaced any other. If it throws, nothing has changed. */
    void put(String key, InputStream content);

    /** At most that many bytes. If there is no such object, the failure's cause is a NoSuchFileException. */
    InputStream read(String key, long from, long length);

    /** Removes every object whose key starts so, and what unfinished puts have left of such objects. */
    void removeAll(String prefix);
}
