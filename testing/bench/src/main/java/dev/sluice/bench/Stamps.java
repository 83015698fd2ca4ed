package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;

/** The moments at which things happened on the cluster, as files. */
final class Stamps {
    final Path folder;

    /** Call it before Sluice logs in, so that its login has the stamping sbatch and scancel. */
    Stamps(LabCluster cluster) throws IOException {
        folder = cluster.home().resolve("stamps");
        cluster.asUser("rm -rf " + folder + " && mkdir " + folder);
        Path commands = Files.createDirectories(cluster.home().resolve("stamping"));
        for (String command : List.of("sbatch", "scancel")) {
            installScript("stamp.sh", commands.resolve(command));
        }
        Files.writeString(cluster.home().resolve(".bashrc"), "PATH=" + commands + ":$PATH\n");
    }

    static void installScript(String resource, Path place) throws IOException {
        try (InputStream script = requireNonNull(Stamps.class.getResourceAsStream(resource))) {
            Files.copy(script, place, StandardCopyOption.REPLACE_EXISTING);
        }
        Files.setPosixFilePermissions(place, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** How often sbatch has been called. */
    long submissions() {
        return folder.resolve("sbatch-calls").toFile().length();
    }

    boolean has(String name) {
        return folder.resolve(name).toFile().length() > 0;
    }

    /** Deletes the stamp, so that the next run cannot be credited with it. */
    Instant take(String name) throws IOException {
        Path file = folder.resolve(name);
        BigDecimal seconds = new BigDecimal(Files.readString(file).strip().replace(',', '.'));
        Files.delete(file);
        return Instant.EPOCH.plusNanos(seconds.movePointRight(9).longValueExact());
    }
}
