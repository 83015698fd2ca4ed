package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * @param bytes the first 1 MiB of the verb's stdout, or 4 MiB after {@code allow_bulk}
 * @param stderr the last 16 KiB of its stderr, stripped
 */
@SuppressWarnings("ArrayRecordComponent") // Replies are read, never compared.
public record Reply(int status, byte[] bytes, String stderr) {
    public static final int MAX_STDOUT = 1024 * 1024;
    public static final int MAX_BULK = 4 * 1024 * 1024;
    static final int MAX_STDERR = 16 * 1024;

    public boolean succeeded() {
        return status == 0;
    }

    public String stdout() {
        return new String(bytes, UTF_8);
    }
}
