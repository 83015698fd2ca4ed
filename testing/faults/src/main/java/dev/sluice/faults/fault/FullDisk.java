package dev.sluice.faults.fault;

import dev.sluice.faults.check.Evidence;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;

/** Fills one of the rig's small disks, and keeps it full as others free room. */
public enum FullDisk implements Fault {
    CLUSTER,
    REPORTER;

    @Override
    public Target target() {
        return this == CLUSTER ? Target.CLUSTER : Target.STACK;
    }

    @Override
    public void strike(Scene scene, Random random) throws IOException, InterruptedException {
        Path disk =
                this == CLUSTER ? Fault.oneOf(random, scene.rig.clusters).root() : scene.rig.data.resolve("reporter");
        if (!Files.getFileStore(disk).type().equals("tmpfs")
                || Files.getFileStore(disk).getTotalSpace() > 1 << 30) {
            throw new IllegalStateException(disk + " is not a small disk");
        }
        Instant start = Instant.now();
        Instant end = start.plus(Fault.seconds(random, 3, 8));
        Path ballast = disk.resolve("ballast");
        byte[] block = new byte[1 << 16];
        try (OutputStream out = Files.newOutputStream(ballast)) {
            while (Instant.now().isBefore(end)) {
                try {
                    out.write(block);
                } catch (IOException full) {
                    Thread.sleep(20);
                }
            }
        } finally {
            Files.deleteIfExists(ballast);
        }
        if (this == CLUSTER) {
            scene.fullDisks.add(new Evidence.Span(start, Instant.now()));
        }
    }
}
