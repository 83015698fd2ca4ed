package dev.sluice.e2e.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command answers before it starts any server. */
class OfflineCommandsTest {
    @TempDir
    Path folder;

    @Test
    void helpAndVersionAreThereAndAnUnknownOptionIsBadUsage() throws Exception {
        assertThat(SluiceCommand.run(folder, "--help").out()).contains("run", "up", "check", "logs");
        assertThat(SluiceCommand.run(folder, "up", "--help").out()).contains("--port");
        assertThat(SluiceCommand.run(folder, "--version").out()).matches("sluice \\d+\\.\\d+\\S+\n");
        assertRefused("--fast", "run", "--fast");
        assertRefused("subcommand");
    }

    @Test
    void checkPassesTheExampleAndPlacesEveryFault() throws Exception {
        assertThat(SluiceCommand.run(Path.of(Projects.HELLO), "check"))
                .isEqualTo(new Result(0, ".sluice/hello.yml: ok\n", ""));

        Result broken =
                SluiceCommand.run(Projects.withStep(folder, "biuld", "make"), "check", ".sluice/ci.yml", "absent.yml");
        assertThat(broken.status()).isEqualTo(2);
        assertThat(broken.out()).contains(".sluice/ci.yml:6:15: ", "absent.yml: there is no such file");
        assertRefused("no pipeline to check", "check");
    }

    @Test
    void runRefusesABrokenOrMissingPipeline() throws Exception {
        assertRefused(
                ".sluice/ci.yml:6:15: ",
                "run",
                "-C",
                Projects.withStep(folder, "biuld", "make").toString());
        assertRefused("only: hello", "run", "goodbye", "-C", Projects.HELLO);
        assertRefused("absent is not a folder", "run", "-C", "absent");
        assertRefused("only pushed commits", "run", "-C", Projects.HELLO, "--server", "http://127.0.0.1:1");
    }

    @Test
    void badSettingsStopUpWithTheNameOfTheKey() throws Exception {
        Files.writeString(folder.resolve("sluice.yml"), "clusters:\n  ruby: {type: host, root: /srv/ci, slotz: 2}\n");
        assertRefused("slotz", "up");

        Files.writeString(folder.resolve("tokens.yml"), "api-tokens:\n  ops: {token-file: absent, role: admin}\n");
        assertRefused("api-tokens.ops.token-file", "up", "--config", "tokens.yml");
    }

    @Test
    void aPortInUseIsNamedBeItTheFrontDoorsOrAServices() throws Exception {
        int port = RunningSluice.freePort();
        for (int taken : List.of(port, port + 3)) {
            try (ServerSocket holder = new ServerSocket(taken, 1, InetAddress.getLoopbackAddress())) {
                assertRefused("port " + holder.getLocalPort(), "up", "--port", String.valueOf(port));
            }
        }
    }

    private void assertRefused(String message, String... arguments) throws Exception {
        Result result = SluiceCommand.run(folder, arguments);
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
        assertThat(result.status()).isEqualTo(2);
    }
}
