package dev.sluice.e2e.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.Checkout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("isPromtoolExpected")
class AlertRulesTest {
    private static final Path PROMTOOL =
            Path.of("/var/tmp/sluice-promtool-" + System.getProperty("user.name"), "usr/bin/promtool");

    static boolean isPromtoolExpected() {
        return Files.exists(PROMTOOL) || "true".equals(System.getenv("CI"));
    }

    @Test
    void theRulesAreWellFormedAndEachFiresForItsFault() throws Exception {
        promtool("check", "rules", "--lint-fatal", "alerts.yml");
        promtool("test", "rules", "alerts.test.yml");
    }

    private static void promtool(String... arguments) throws Exception {
        Process process = new ProcessBuilder(Stream.concat(Stream.of(PROMTOOL.toString()), Stream.of(arguments))
                        .toList())
                .directory(Checkout.resolve("deploy/prometheus").toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
