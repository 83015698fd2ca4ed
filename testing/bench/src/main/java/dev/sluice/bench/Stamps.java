package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import dev.sluice.kit.slurm.LabCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
            try (InputStream stamping = requireNonNull(Stamps.class.getResourceAsStream("stamp.sh"))) {
                Files.copy(stamping, commands.resolve(command), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.setPosixFilePermissions(commands.resolve(command), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Files.writeString(cluster.home().resolve(".bashrc"), "PATH=" + commands + ":$PATH\n");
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
        long micros = Long.parseLong(Files.readString(file).replaceAll("\\D", ""));
        Files.delete(file);
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
