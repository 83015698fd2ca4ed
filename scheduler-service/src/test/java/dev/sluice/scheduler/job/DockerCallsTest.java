package dev.sluice.scheduler.job;

import static dev.sluice.scheduler.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Container;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.log.LogCap;
import dev.sluice.settings.ContainerSettings;
import dev.sluice.settings.SecretFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the job script asks of docker. A script stands in for the client, and runs what it is given on this machine. */
class DockerCallsTest extends JobScriptFixture {
    @BeforeEach
    void standIn() throws IOException {
        Path client = Files.writeString(home.resolve("docker"), """
                #!/bin/sh
                echo "$*" >>"${0%/*}/calls"
                [ "$1" != exec ] || { shift 2 && exec env -i PATH="$PATH" "$@"; }
                """);
        assertThat(client.toFile().setExecutable(true)).isTrue();
        Path data = Files.createDirectory(home.resolve("data"));
        var docker = new ContainerSettings(ContainerSettings.Runtime.DOCKER, List.of(data.toString()), List.of());
        connect("PATH=" + home + ":$PATH", Map.of(), Optional.of(docker), LogCap.STANDARD);
    }

    @Test
    void oneContainerServesAllStepsAndNoArgumentHoldsASecret() throws Exception {
        secretFiles.put("KEY", new SecretFile("KEY", Files.writeString(home.resolve("key"), "precious")));
        stage(Specs.work(
                List.of("KEY"),
                new Container("ubuntu", List.of(), List.of()),
                step("", "echo $KEY; stat -c %a \"$SLUICE_SCRATCH\"/../secret*"),
                step("timeout=1", "sleep 100")));

        ended(run());

        assertThat(log()).contains("\n********\n600\n");
        List<String> calls = Files.readAllLines(home.resolve("calls"));
        assertThat(calls).map(call -> call.split(" ", -1)[0]).containsExactly("run", "exec", "exec", "restart", "rm");
        assertThat(calls.get(0)).containsPattern(" --user=\\d+:\\d+ ");
        assertThat(calls).noneMatch(call -> call.contains("precious"));
        assertThat(folder).isDirectoryNotContaining("glob:**/secret*");
    }

    @Test
    void aLinkDoesNotLeadAMountOutOfTheOperators() throws Exception {
        Path link = Files.createSymbolicLink(home.resolve("data/link"), home);
        stage(Specs.work(List.of(), new Container("ubuntu", List.of(link.toString()), List.of()), step("", "true")));

        ended(run());

        assertThat(ends()).isEqualTo("0:1:container");
        assertThat(log()).contains("leads out of");
        assertThat(home.resolve("calls")).hasContent("rm --force name");
    }
}
