package dev.sluice.e2e.commands;

import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Folders with one pipeline. */
final class Projects {
    static final String HELLO = Checkout.resolve("examples/hello").toString();

    private Projects() {}

    /** A new folder whose pipeline, ci, has one job, work, of one step. */
    static Path withStep(Path parent, String kind, String script) throws IOException {
        Path project = Files.createTempDirectory(parent, "project");
        Files.writeString(
                Files.createDirectory(project.resolve(".sluice")).resolve("ci.yml"), """
                on:
                  manual:
                jobs:
                  work:
                    steps:
                      - kind: %s
                        run: %s
                """.formatted(kind, script));
        return project;
    }

    static String runId(String output) {
        Matcher started = Pattern.compile("Run (\\w+) started").matcher(output);
        if (!started.find()) {
            throw new AssertionError("no run started:\n" + output);
        }
        return started.group(1);
    }

    static void call(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new AssertionError(List.of(command) + " failed: " + output);
        }
    }
}
