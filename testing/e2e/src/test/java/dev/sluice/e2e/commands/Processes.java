package dev.sluice.e2e.commands;

import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class Processes {
    static final List<String> SUPERVISED = Stream.concat(
                    RunningSluice.SERVICES.stream(), Stream.of("kafka", "postgres"))
            .toList();

    private Processes() {}

    static List<ProcessHandle> of(RunningSluice sluice) throws IOException {
        List<ProcessHandle> processes = new ArrayList<>();
        for (String name : SUPERVISED) {
            processes.add(sluice.process(name));
        }
        return processes;
    }

    /** A zombie counts as ended: in a container nothing may ever collect it. */
    static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().commandLine().isPresent();
    }

    static void awaitEnd(List<ProcessHandle> processes) throws InterruptedException {
        Instant deadline = Instant.now().plusSeconds(120);
        while (processes.stream().anyMatch(Processes::isRunning)) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("still running: "
                        + processes.stream()
                                .filter(Processes::isRunning)
                                .map(ProcessHandle::info)
                                .toList());
            }
            Thread.sleep(50);
        }
    }
}
