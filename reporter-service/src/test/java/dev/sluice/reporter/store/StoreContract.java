package dev.sluice.reporter.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.RunId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** What every store does. */
abstract class StoreContract {
    final String run = RunId.random() + "/";

    abstract Store store();

    /** Whether anything at all is kept for the prefix, be it an unfinished put. */
    abstract boolean holdsAnything(String prefix) throws Exception;

    @Test
    void anObjectIsReadWholeOrInPartsAndCanBeReplaced() throws IOException {
        put("a/b.log", "old");
        put("a/b.log", "0123456789");
        put("empty", "");

        assertThat(text("a/b.log", 0, Long.MAX_VALUE)).isEqualTo("0123456789");
        assertThat(text("a/b.log", 3, 4)).isEqualTo("3456");
        assertThat(text("a/b.log", 8, Long.MAX_VALUE)).isEqualTo("89");
        assertThat(text("a/b.log", 3, 0)).isEmpty();
        assertThat(text("a/b.log", 10, 5)).isEmpty();
        assertThat(text("empty", 0, 5)).isEmpty();
        assertMissing("other");
    }

    @Test
    void streamsOfSeveralPartsComeBackTheSame() throws IOException {
        for (int size : new int[] {S3Store.PART_BYTES, 2 * S3Store.PART_BYTES + 7}) {
            byte[] bytes = new byte[size];
            new Random(size).nextBytes(bytes);
            store().put(run + "large", new ByteArrayInputStream(bytes));

            assertThat(Arrays.mismatch(read("large", 0, Long.MAX_VALUE), bytes)).isEqualTo(-1);
            int seam = S3Store.PART_BYTES - 2;
            assertThat(read("large", seam, 4)).isEqualTo(Arrays.copyOfRange(bytes, seam, Math.min(size, seam + 4)));
        }
    }

    @Test
    void aStreamThatBreaksLeavesNothingAndReplacesNothing() throws Exception {
        put("kept", "old");
        for (int size : new int[] {10, S3Store.PART_BYTES + 10}) {
            for (String name : List.of("kept", "new")) {
                InputStream broken = after(size, () -> {
                    throw new IOException("cut off");
                });
                assertThatThrownBy(() -> store().put(run + name, broken))
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContaining("cut off");
            }
        }

        assertThat(text("kept", 0, 99)).isEqualTo("old");
        assertThat(holdsAnything(run + "new")).isFalse();
    }

    @Test
    void aPrefixRemovesItsObjectsAndNoOthers() throws Exception {
        String other = RunId.random() + "/logs/1";
        store().put(other, InputStream.nullInputStream());
        for (String name : List.of("logs/1", "logs/10", "logs/2", "artifacts/deep/x")) {
            put(name, name);
        }

        store().removeAll(run + "logs/1");
        assertMissing("logs/1");
        assertMissing("logs/10");
        assertThat(text("logs/2", 0, 99)).isEqualTo("logs/2");

        store().removeAll(run);
        store().removeAll(run);
        assertThat(holdsAnything(run)).isFalse();
        assertThat(holdsAnything(other)).isTrue();
    }

    @Test
    void aPrefixRemovesWhatAnUnfinishedPutHasLeft() {
        List<Boolean> held = new ArrayList<>();
        InputStream stalled = after(S3Store.PART_BYTES + 10, () -> {
            held.add(holdsAnything(run));
            store().removeAll(run);
            held.add(holdsAnything(run));
            throw new IOException("the reporter died");
        });

        assertThatThrownBy(() -> store().put(run + "artifacts/x", stalled)).hasMessageContaining("the reporter died");
        assertThat(held).containsExactly(true, false);
    }

    @Test
    void noKeyOrPrefixReachesBeyondItsRun() {
        for (String text : List.of("", "/", "run", "../x", run + "../x", "/etc/x", run + "/x")) {
            assertThatThrownBy(() -> store().removeAll(text)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> store().read(text, 0, 1)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    private static InputStream after(int bytes, Callable<Integer> then) {
        return new SequenceInputStream(new ByteArrayInputStream(new byte[bytes]), new InputStream() {
            @Override
            public int read() throws IOException {
                try {
                    return then.call();
                } catch (Exception e) {
                    throw new IOException(e);
                }
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return read();
            }
        });
    }

    private void assertMissing(String name) {
        assertThatThrownBy(() -> read(name, 0, 1)).hasCauseInstanceOf(NoSuchFileException.class);
    }

    private void put(String name, String text) {
        store().put(run + name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private String text(String name, long from, long length) throws IOException {
        return new String(read(name, from, length), UTF_8);
    }

    private byte[] read(String name, long from, long length) throws IOException {
        try (InputStream in = store().read(run + name, from, length)) {
            return in.readAllBytes();
        }
    }
}
