package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs programs with a pid file in FOLDER/run and a log in FOLDER/logs. One supervisor at a time may use a folder. */
public final class Supervisor implements AutoCloseable {
    private final Path libexec;
    private final Path run;
    private final Path logs;
    private final Consumer<String> notices;
    private final List<Supervised> started = new ArrayList<>();
    private boolean closed;

    /** @param libexec where the build put the servers' programs */
    public Supervisor(Path libexec, Path folder, Consumer<String> notices) throws IOException {
        this.libexec = libexec;
        this.run = Folders.createPrivate(folder.resolve("run"));
        this.logs = Folders.createPrivate(folder.resolve("logs"));
        this.notices = notices;
    }

    public Path libexec() {
        return libexec;
    }

    /** Ends what a killed supervisor left of these programs, which would still hold their ports and files. */
    public void endLeftovers(List<String> names) throws IOException, InterruptedException {
        for (String name : names) {
            pidFile(name).endLeftover();
        }
    }

    /** One of the programs that a killed supervisor of the folder has left running. */
    public static Optional<ProcessHandle> anyLeftover(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("run"), "*.pid")) {
            for (Path file : files) {
                Optional<ProcessHandle> process = new PidFile(file).running();
                if (process.isPresent()) {
                    return process;
                }
            }
        }
        return Optional.empty();
    }

    public synchronized Supervised start(Program program) {
        if (closed) {
            throw new StartFailure("stopped while starting");
        }
        // A session of its own keeps the terminal's Ctrl-C away, so that the supervisor decides the order of stopping.
        List<String> command = new ArrayList<>(
                List.of("setsid", "sh", libexec.resolve("tether.sh").toString(), program.stopSignal()));
        command.addAll(program.command());
        ProcessBuilder builder = new ProcessBuilder(command).directory(run.toFile());
        // glibc would keep a pool of freed memory for every few threads.
        builder.environment().putIfAbsent("MALLOC_ARENA_MAX", "2");
        builder.environment().putAll(program.environment());
        Supervised process = new Supervised(
                program, builder, pidFile(program.name()), logs.resolve(program.name() + ".log"), notices);
        started.add(process);
        process.start();
        return process;
    }

    /** Stops these at once, and waits for them. */
    public static void stop(List<Supervised> processes) {
        processes.forEach(Supervised::requestStop);
        processes.forEach(Supervised::awaitStop);
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop(started);
    }

    private PidFile pidFile(String name) {
        return new PidFile(run.resolve(name + ".pid"));
    }
}
