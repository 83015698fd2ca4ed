package dev.sluice.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogLinesTest {
    @Test
    void aFailureKeepsItsCausesAndLosesItsFrames() {
        String trace =
                ": java.lang.RuntimeException: Failed to start\n\tat a.B.c(B.java:1)\nCaused by: no disk\n\t... 5 more\n";
        String line = new String(
                Json.write(Map.of("level", "ERROR", "message", "Failed", "stackTrace", trace)), StandardCharsets.UTF_8);
        assertThat(LogLines.readable(line))
                .isEqualTo("ERROR Failed\n  java.lang.RuntimeException: Failed to start\n  Caused by: no disk");
    }

    @Test
    void whatTheJvmItselfPrintsStaysAsItIs() {
        List<String> lines = List.of("Terminating due to java.lang.OutOfMemoryError", "", "42", "{\"level\": \"cut");
        assertThat(lines).map(LogLines::readable).isEqualTo(lines);
    }
}
