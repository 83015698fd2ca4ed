package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

record PidFile(Path file) {
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(5);

    void write(Process process) throws IOException {
        Secrets.write(file, process.pid() + "\n");
    }

    void remove() throws IOException {
        Files.deleteIfExists(file);
    }

    void endLeftover() throws IOException, InterruptedException {
        Optional<ProcessHandle> process = running();
        if (process.isPresent()) {
            process.get().destroyForcibly();
            while (isRunning(process.get())) {
                Thread.sleep(10);
            }
        }
        remove();
    }

    Optional<ProcessHandle> running() throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        String text = Files.readString(file).strip();
        Optional<ProcessHandle> process =
                text.matches("\\d{1,9}") ? ProcessHandle.of(Long.parseLong(text)) : Optional.empty();
        return process.isPresent() && isRecorded(process.get()) && isRunning(process.get())
                ? process
                : Optional.empty();
    }

    /** Ids are used again, but the process that the file means started when the file was written. */
    private boolean isRecorded(ProcessHandle process) throws IOException {
        Instant written = Files.getLastModifiedTime(file).toInstant();
        return process.info()
                .startInstant()
                .filter(start -> Duration.between(start, written).abs().compareTo(CLOCK_SLACK) < 0)
                .isPresent();
    }

    /** Java calls a zombie alive, and in a container nothing may ever collect it. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().commandLine().isPresent();
    }
}
