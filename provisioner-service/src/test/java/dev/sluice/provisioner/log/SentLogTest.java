package dev.sluice.provisioner.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RunId;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SentLogTest {
    private final SentLog log = new SentLog(new AttemptId(RunId.random(), 0, 1), Instant.EPOCH);

    @Test
    void eachChunkStartsWhereTheLastEndedAndNoneFollowsTheEnd() {
        assertThat(log.append(List.of("größe\n".getBytes(UTF_8)), false)
                        .orElseThrow()
                        .offset())
                .isZero();
        assertThat(log.append(List.of(), true).orElseThrow())
                .extracting(LogChunk::offset, LogChunk::last)
                .containsExactly(8L, true);
        assertThat(log.append(List.of(new byte[1]), false)).isEmpty();
    }

    @Test
    void aLogThatGrowsTooLongSaysSoAndEnds() {
        LogChunk chunk =
                log.append(Collections.nCopies(1000, new byte[1000]), false).orElseThrow();

        assertThat(chunk.last()).isTrue();
        assertThat(chunk.bytes()).hasSizeLessThan(LogChunk.MAX_BYTES);
        assertThat(new String(chunk.bytes(), UTF_8)).endsWith("is cut off here]\n");
    }
}
