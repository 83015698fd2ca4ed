package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Docker checks a Dockerfile only on an engine, so this holds it against the files that it must agree with. */
class DockerfileTest {
    @Test
    void itAddsTheArchiveThatTheBuildMakesAndStartsAProgramInIt(@TempDir Path folder) throws IOException {
        String source = instruction("ADD").split(" ", -1)[0];
        Path pattern = Checkout.resolve(source);
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(
                pattern.getParent(), pattern.getFileName().toString())) {
            String program = instruction("ENTRYPOINT")
                    .replace("[\"/opt/sluice/", "sluice-*/")
                    .replace("\"]", "");
            assertThat(Call.in(folder, "tar", "-tzf", archives.iterator().next().toString(), "--wildcards", program)
                            .clean())
                    .hasLineCount(1);
        }
        assertThat(lines("deploy/docker/Dockerfile.dockerignore")).endsWith("*", "!" + source);
    }

    @Test
    void itRunsAsTheUserThatKubernetesAsksForWhoIsNotRoot() throws IOException {
        String user = instruction("USER").split(":", -1)[0];
        assertThat(Integer.parseInt(user)).isPositive();
        assertThat(lines("deploy/kubernetes/every-pod.yaml")).map(String::strip).contains("runAsUser: " + user);
    }

    private static String instruction(String name) throws IOException {
        return lines("deploy/docker/Dockerfile").stream()
                .filter(line -> line.startsWith(name + " "))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> lines(String file) throws IOException {
        return Files.readAllLines(Checkout.resolve(file));
    }
}
