package dev.sluice.kit.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One call of the built package's bin/sluice. Closing it sends SIGTERM and waits. */
public final class SluiceCommand implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    public record Result(int status, String out, String err) {}

    private final Path out = Files.createTempFile("sluice", ".out");
    private final Path err = Files.createTempFile("sluice", ".err");
    private final Process process;

    public SluiceCommand(Path folder, Map<String, String> environment, List<String> arguments) throws IOException {
        this(Checkout.resolve("deploy/distribution/target/sluice/bin/sluice"), folder, environment, arguments);
    }

    /** Of another copy of the command, or of a shell that calls one. */
    public SluiceCommand(Path program, Path folder, Map<String, String> environment, List<String> arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SLUICE_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("XDG_STATE_HOME", folder.resolve("state").toString());
        builder.environment().putAll(environment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    /** Runs to its end in the folder, which also takes the default data folder. */
    public static Result run(Path folder, String... arguments) throws IOException, InterruptedException {
        try (SluiceCommand command = new SluiceCommand(folder, Map.of(), List.of(arguments))) {
            return command.result();
        }
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Waits until standard output holds the text, and returns it all. */
    public String awaitOutput(String text) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            boolean ended = process.waitFor(20, TimeUnit.MILLISECONDS);
            if (read(out).contains(text)) {
                return read(out);
            }
            if (ended || Instant.now().isAfter(deadline)) {
                throw new AssertionError("sluice did not print '" + text + "':\n" + read(out) + read(err));
            }
        }
    }

    /** All that it has printed so far. */
    public String output() throws IOException {
        return read(out) + read(err);
    }

    /** Waits for the end. */
    public Result result() throws IOException, InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new AssertionError("sluice did not end:\n" + read(out) + read(err));
        }
        return new Result(process.exitValue(), read(out), read(err));
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
    }
}
