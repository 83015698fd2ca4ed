package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Stream<String> commands() {
        return new CommandLine(Sluice.class).getSubcommands().keySet().stream();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandExplainsItselfAndItsOptionsAndIsInTheManual(String name) throws IOException {
        CommandLine sluice = new CommandLine(Sluice.class);
        StringWriter out = new StringWriter();
        sluice.setOut(new PrintWriter(out));

        assertThat(sluice.execute(name, "--help")).isZero();
        assertThat(out.toString())
                .contains("Usage: sluice " + name)
                .doesNotContain("Each command takes", "Default: null");
        assertThat(sluice.execute(name, "--version")).isZero();
        assertThat(out.toString()).containsPattern("\nsluice \\S+\n$");

        CommandLine.Model.CommandSpec command =
                sluice.getSubcommands().get(name).getCommandSpec();
        assertThat(command.usageMessage().description())
                .isNotEqualTo(sluice.getCommandSpec().usageMessage().description());
        assertThat(command.args())
                .filteredOn(argument -> !argument.hidden())
                .allSatisfy(argument -> assertThat(argument.description()).isNotEmpty());
        assertThat(Files.readString(Path.of(System.getProperty("sluice.checkout"), "docs/commands.md")))
                .containsPattern("`(sluice )?" + name + "[` ]");
    }
}
