package dev.sluice.provisioner.download;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** How an archive is packed, as its name says. */
public enum Compression {
    NONE(""),
    GZIP("gzip"),
    XZ("xz"),
    ZSTD("zstd");

    /** Enough for xz -9, whose dictionary lies on the heap. */
    private static final int MAX_XZ_KIB = 70 * 1024;

    private static final int BUFFER = 64 * 1024;

    private final String program;

    Compression(String program) {
        this.program = program;
    }

    public static Compression of(String fileName) {
        return switch (fileName.substring(fileName.lastIndexOf('.') + 1)) {
            case "gz", "tgz" -> GZIP;
            case "xz" -> XZ;
            case "zst" -> ZSTD;
            default -> NONE;
        };
    }

    public String program() {
        return program;
    }

    /** For a cluster that lacks the program. */
    InputStream decode(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP -> new GZIPInputStream(in, BUFFER);
            case XZ -> new XZInputStream(new BufferedInputStream(in, BUFFER), MAX_XZ_KIB);
            case ZSTD -> new ZstdInputStream(in);
        };
    }
}
