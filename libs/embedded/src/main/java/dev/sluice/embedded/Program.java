package dev.sluice.embedded;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * @param environment added to the supervisor's own; the place for passwords, which arguments would show to every user
 * @param stopSignal the name of the signal that ends it in good order
 * @param leftovers files that the program leaves behind when it is killed, removed before each start
 */
public record Program(
        String name, List<String> command, Map<String, String> environment, String stopSignal, List<Path> leftovers) {
    /** A JVM that starts quickly and stays small. */
    public static List<String> java(String maxHeap, Jit compiler, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Pages cost nothing until they are used, and each growth of the heap or the metaspace takes a full
                // collection.
                "-Xms56m",
                "-XX:MetaspaceSize=128m",
                "-Xmx" + maxHeap,
                "-Xmn16m",
                "-XX:+UseSerialGC",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:TrimNativeHeapInterval=10000",
                "-XX:ReservedCodeCacheSize=128m",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(compiler.options());
        command.addAll(arguments);
        return command;
    }

    /** Java does without an archive of classes that is missing or does not fit. */
    public static List<String> archive(Path libexec, String name) {
        return List.of(
                "-XX:SharedArchiveFile=" + libexec.resolve(name + ".jsa"),
                // At a random address, each process would have to change, and so copy, every page of it.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:ArchiveRelocationMode=0",
                "-Xlog:disable");
    }

    @Override
    public String toString() {
        return name;
    }
}
