package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fuzz.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FrameFuzzTest {
    @Test
    void anyBytesGiveAFrameNoLongerThanTheyAreOrEndTheHelper() {
        Fuzz.of(
                        "Welcome\nsluice-frame ready 0 0 0\n",
                        "sluice-frame reply 1 6 4\nhello\noops",
                        "sluice-frame notice 0 2 0\nab")
                .with("4194304", "4194305", "9999999", "16385")
                .upTo(1_200_000)
                .check(500, text -> {
                    try {
                        Frame frame = Frame.read(new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
                        assertThat(frame.content().bytes().length).isLessThan(text.length());
                        return true;
                    } catch (IOException refusal) {
                        return false;
                    }
                });
    }
}
