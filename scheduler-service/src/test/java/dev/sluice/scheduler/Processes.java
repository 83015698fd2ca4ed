package dev.sluice.scheduler;

import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

public final class Processes {
    private Processes() {}

    /** A zombie has ended too, and has no command. */
    public static void awaitEnd(Path pidFile) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> ProcessHandle.of(
                                Long.parseLong(Files.readString(pidFile).strip()))
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }
}
