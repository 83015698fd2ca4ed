package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Run by the build, so that no start has to unpack PostgreSQL and no user needs xz. */
public final class PostgresUnpacker {
    private PostgresUnpacker() {}

    public static void main(String[] args) throws IOException {
        URL archive = requireNonNull(PostgresUnpacker.class.getResource("/" + args[0]), args[0]);
        Path target = Path.of(args[1]);
        Path stamp = target.resolveSibling("postgres.source");
        if (Files.exists(stamp) && Files.readString(stamp).equals(archive.toString())) {
            return;
        }
        Folders.delete(target);
        try (var tar =
                new TarArchiveInputStream(new XZInputStream(new java.io.BufferedInputStream(archive.openStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = target.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.createLink(file, target.resolve(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable((entry.getMode() & 0100) != 0, false);
                }
            }
        }
        Files.writeString(stamp, archive.toString());
    }
}
