package dev.sluice.e2e.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What came of running a tool. It has an empty home, and so knows of no engine, cluster or account. */
record Call(int status, String out, String err) {
    static Call in(Path folder, Map<String, String> variables, String... command) throws IOException {
        Path home = Files.createTempDirectory(folder, "home");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(home.resolve("err").toFile());
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("DOCKER_HOST", "unix://" + home.resolve("none"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Call(process.onExit().join().exitValue(), out, Files.readString(home.resolve("err")));
    }

    static Call in(Path folder, String... command) throws IOException {
        return in(folder, Map.of(), command);
    }

    /** The output of a call that succeeded with no warning. */
    String clean() {
        assertThat(err).isEmpty();
        assertThat(status).as(out).isZero();
        return out;
    }

    String refusal() {
        assertThat(status).as(err).isNotZero();
        return err;
    }
}
