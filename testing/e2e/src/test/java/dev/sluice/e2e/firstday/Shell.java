package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Lines of bash, as a user types them. */
final class Shell {
    private Shell() {}

    static SluiceCommand start(Path folder, Map<String, String> environment, String lines) throws IOException {
        return new SluiceCommand(Path.of("bash"), folder, environment, List.of("-ec", lines));
    }

    /** Returns the output of lines that must succeed. */
    static String run(Path folder, String lines) throws IOException, InterruptedException {
        try (SluiceCommand shell = start(folder, Map.of(), lines)) {
            return succeeded(shell.result());
        }
    }

    static String succeeded(Result result) {
        assertThat(result.status()).as("%s", result).isZero();
        return result.out();
    }
}
