package dev.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;

/** What a process and all below it have used, by the kernel's count. */
final class ProcessorTime {
    private static final long MILLIS_PER_TICK = 10;

    private ProcessorTime() {}

    static double percentOfACore(ProcessHandle top, Duration time) throws IOException, InterruptedException {
        Duration before = of(top);
        Thread.sleep(time.toMillis());
        return 100.0 * of(top).minus(before).toMillis() / time.toMillis();
    }

    static Duration of(ProcessHandle top) throws IOException {
        long ticks = 0;
        for (ProcessHandle process :
                Stream.concat(Stream.of(top), top.descendants()).toList()) {
            try {
                String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
                // Its own user and system time, and those of the children that it has waited for.
                ticks += Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" "), 11, 15)
                        .mapToLong(Long::parseLong)
                        .sum();
            } catch (IOException e) {
                if (process.isAlive()) {
                    throw e;
                }
            }
        }
        return Duration.ofMillis(ticks * MILLIS_PER_TICK);
    }
}
