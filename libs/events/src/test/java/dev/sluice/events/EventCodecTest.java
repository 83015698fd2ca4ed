package dev.sluice.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventCodecTest {
    private static final AttemptId ATTEMPT = new AttemptId(new RunId("0123456789ab"), 2, 1);
    private static final String FINISHED = "dev.sluice.result.finished";

    private static Stream<Class<?>> leaves(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(EventCodecTest::leaves)
                : Stream.of(type);
    }

    @Test
    void everyEventHasAType() {
        assertThat(EventCodec.CLASSES.values())
                .map(Class::getName)
                .containsExactlyInAnyOrderElementsOf(
                        leaves(Event.class).map(Class::getName).toList());
    }

    @Test
    void fieldsThatANewerWriterAddedAreIgnored() {
        String json = """
                {"attempt": "0123456789ab-2-1", "verdict": "build-failed", "retryable": false, "outputs": {},
                 "at": "1970-01-01T00:00:00Z", "later": [1]}""";
        assertThat(EventCodec.decode(FINISHED, json.getBytes(UTF_8)))
                .isInstanceOfSatisfying(ResultEvent.AttemptFinished.class, finished -> {
                    assertThat(finished.attempt()).isEqualTo(ATTEMPT);
                    assertThat(finished.verdict()).isEqualTo(CellState.BUILD_FAILED);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"attempt": "0123456789ab-2-1", "retryable": false, "outputs": {}, "at": 0}                       | verdict is missing
            {"attempt": "../x", "verdict": "passed", "retryable": false, "outputs": {}, "at": 0}              | RUN-CELL-NUMBER
            {"attempt": "0123456789ab-2-1", "verdict": "running", "retryable": false, "outputs": {}, "at": 0} | not a verdict
            {"attempt": "0123456789ab-2-1", "verdict": 3, "retryable": false, "outputs": {}, "at": 0}         | verdict
            null                                                                               | not null
            {"attempt"                                                                         | not JSON
            """)
    void dataThatDoesNotFitIsRefusedWithTheCause(String json, String cause) {
        assertThatThrownBy(() -> EventCodec.decode(FINISHED, json.getBytes(UTF_8)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
