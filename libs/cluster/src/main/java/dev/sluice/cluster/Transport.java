package dev.sluice.cluster;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** A way to start bash on a cluster. */
interface Transport extends AutoCloseable {
    /** Every login shell reads these words alike. */
    List<String> BASH = List.of("bash", "--noprofile", "--norc", "-s");

    Shell open();

    @Override
    void close();

    record Shell(OutputStream stdin, InputStream stdout, InputStream stderr, Runnable hangUp) {}
}
