package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a service holds. The heap is what stays of it after a collection. */
record Vitals(long heapMegabytes, long residentMegabytes, long threads, long files, long sockets) {
    static Vitals of(ProcessHandle process) throws IOException, InterruptedException {
        Process histogram = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        String.valueOf(process.pid()),
                        "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        long heap = number(
                "Total\\s+\\d+\\s+(\\d+)", new String(histogram.getInputStream().readAllBytes(), UTF_8));
        histogram.waitFor();
        Path proc = Path.of("/proc/" + process.pid());
        String status = Files.readString(proc.resolve("status"));
        List<String> open;
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            open = descriptors
                    .flatMap(descriptor -> target(descriptor).stream())
                    .toList();
        }
        long sockets =
                open.stream().filter(target -> target.startsWith("socket:")).count();
        return new Vitals(
                heap / 1_000_000,
                number("VmRSS:\\s+(\\d+)", status) * 1024 / 1_000_000,
                number("Threads:\\s+(\\d+)", status),
                open.size() - sockets,
                sockets);
    }

    static void print(RunningSluice sluice, String when) throws IOException, InterruptedException {
        Figures.heading(when);
        for (String name : Stream.concat(RunningSluice.SERVICES.stream(), Stream.of("kafka"))
                .toList()) {
            of(sluice.process(name)).print(name);
        }
        of(sluice.up().process()).print("sluice up");
        if (sluice.up().output().contains("starting it again")) {
            throw new IllegalStateException("something has died: " + sluice.up().output());
        }
    }

    private void print(String name) {
        Figures.print(
                name,
                heapMegabytes,
                "MB heap, %d MB resident, %d threads, %d files, %d sockets"
                        .formatted(residentMegabytes, threads, files, sockets));
    }

    private static Optional<String> target(Path descriptor) {
        try {
            return Optional.of(Files.readSymbolicLink(descriptor).toString());
        } catch (IOException closedMeanwhile) {
            return Optional.empty();
        }
    }

    private static long number(String pattern, String text) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(text))
                .group(1));
    }
}
