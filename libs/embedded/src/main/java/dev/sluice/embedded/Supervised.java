package dev.sluice.embedded;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One program, started again whenever it ends unasked. */
public final class Supervised {
    private static final Duration START_LIMIT = Duration.ofMinutes(4);
    private static final Duration STEADY = Duration.ofSeconds(30);
    private static final long LONGEST_PAUSE_MS = 10_000;
    private static final int LOG_KEPT_BYTES = 16 << 20;
    private static final int READ_LOG_BYTES = 256 << 10;
    private static final int QUOTED_CHARACTERS = 3000;

    private final Program program;
    private final ProcessBuilder builder;
    private final PidFile pidFile;
    private final Path log;
    private final Consumer<String> notices;
    private final Thread keeper;
    private final CountDownLatch stopRequested = new CountDownLatch(1);
    private final AtomicInteger exits = new AtomicInteger();
    private @Nullable Process process;

    Supervised(Program program, ProcessBuilder builder, PidFile pidFile, Path log, Consumer<String> notices) {
        this.program = program;
        this.builder = builder.redirectErrorStream(true);
        this.pidFile = pidFile;
        this.log = log;
        this.notices = notices;
        this.keeper = new Thread(this::keepRunning, program.name());
    }

    void start() {
        builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        keeper.setDaemon(true);
        keeper.start();
    }

    /** Throws {@link StartFailure}, quoting the log, if the program keeps ending or takes too long. */
    public void awaitReady(BooleanSupplier ready) throws IOException, InterruptedException {
        awaitReady(ready, line -> line);
    }

    /** @param readable gives a line of the log as it is to be quoted */
    public void awaitReady(BooleanSupplier ready, UnaryOperator<String> readable)
            throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!ready.getAsBoolean()) {
            if (exits.get() >= 3) {
                throw new StartFailure(program.name() + " does not start. " + endOfLog(readable));
            }
            if (Instant.now().isAfter(deadline)) {
                throw new StartFailure(program.name() + " is not ready after " + START_LIMIT.toMinutes() + " minutes. "
                        + endOfLog(readable));
            }
            if (stopRequested.await(50, TimeUnit.MILLISECONDS)) {
                throw new StartFailure("stopped while starting");
            }
        }
    }

    private void keepRunning() {
        long pauseMs = 0;
        try {
            while (!stopRequested.await(pauseMs, TimeUnit.MILLISECONDS)) {
                Instant start = Instant.now();
                String end = runOnce();
                if (stopRequested.getCount() > 0) {
                    exits.incrementAndGet();
                    notices.accept(program.name() + " " + end + "; starting it again. Its log is " + log);
                }
                boolean wasSteady = Instant.now().isAfter(start.plus(STEADY));
                pauseMs = wasSteady ? 0 : Math.min(2 * pauseMs + 250, LONGEST_PAUSE_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String runOnce() throws InterruptedException {
        try {
            Process running = launch();
            int status = running.waitFor();
            pidFile.remove();
            return "ended with status " + status;
        } catch (IOException e) {
            return "could not be run (" + e.getMessage() + ")";
        }
    }

    private synchronized Process launch() throws IOException {
        // A process whose pid file could not be written must not run beside its successor.
        letGo();
        for (Path leftover : program.leftovers()) {
            Files.deleteIfExists(leftover);
        }
        if (log.toFile().length() > LOG_KEPT_BYTES) {
            Files.move(log, log.resolveSibling(log.getFileName() + ".1"), StandardCopyOption.REPLACE_EXISTING);
        }
        Process launched = builder.start();
        process = launched;
        if (stopRequested.getCount() == 0) {
            letGo();
        }
        pidFile.write(launched);
        return launched;
    }

    synchronized void requestStop() {
        stopRequested.countDown();
        letGo();
    }

    /** tether.sh answers with the program's stop signal, and later with SIGKILL. */
    private synchronized void letGo() {
        try {
            if (process != null) {
                process.getOutputStream().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitStop() {
        try {
            keeper.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String endOfLog(UnaryOperator<String> readable) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "rw")) {
            byte[] end = new byte[(int) Math.min(file.length(), READ_LOG_BYTES)];
            file.seek(file.length() - end.length);
            file.readFully(end);
            String text = new String(end, StandardCharsets.UTF_8)
                    .lines()
                    .map(readable)
                    .collect(Collectors.joining("\n"));
            int start = text.length() <= QUOTED_CHARACTERS
                    ? 0
                    : text.lastIndexOf('\n', text.length() - QUOTED_CHARACTERS) + 1;
            return "The end of " + log + ":\n" + text.substring(start);
        }
    }
}
