package dev.sluice.cli.artifacts;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * Unpacks a job's archive into a folder below the user's. It writes through no symbolic link, whether the archive made
 * it or it was there before, and a file appears under its name only once it is whole.
 */
final class Unpacker {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final Path output;
    private final Path name;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    Unpacker(Path output, String name) {
        this.output = output;
        this.name = Path.of(name);
    }

    void unpack(InputStream archive) throws IOException {
        var tar = new TarArchiveInputStream(
                new BufferedInputStream(archive, BUFFER_BYTES), StandardCharsets.UTF_8.name());
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            Path path = inside(entry.getName());
            if (entry.isSymbolicLink() && staysInside(path, entry.getLinkName())) {
                link(place(path), Path.of(entry.getLinkName()));
            } else if (isRegular(entry)) {
                write(place(path), tar, (entry.getMode() & 0100) != 0);
            } else if (!entry.isDirectory()) {
                System.err.println(Terminal.plain("sluice: left out " + name.resolve(path)
                        + ", which is neither a file nor a link that is sure to stay inside its folder"));
            }
        }
    }

    /** The library's own test takes hard links and devices for files. */
    private static boolean isRegular(TarArchiveEntry entry) {
        return !entry.isDirectory()
                && (entry.getLinkFlag() == TarArchiveEntry.LF_NORMAL
                        || entry.getLinkFlag() == TarArchiveEntry.LF_OLDNORM);
    }

    private static Path inside(String name) {
        if (name.isEmpty()
                || name.startsWith("/")
                || name.contains("\0")
                || List.of(name.split("/")).contains("..")) {
            throw Failure.infrastructure(
                    Terminal.plain("the archive has the path '" + name + "', which leads out of its folder"));
        }
        return Path.of(name).normalize();
    }

    /** It may climb only at its start, through real folders: after a name, which may be a link, ".." could lead anywhere. */
    private static boolean staysInside(Path link, String target) {
        List<String> names = List.of(target.split("/"));
        long climbs = names.stream().takeWhile(".."::equals).count();
        return !target.isEmpty()
                && !target.startsWith("/")
                && !target.contains("\0")
                && climbs < link.getNameCount()
                && names.stream().skip(climbs).noneMatch(".."::equals);
    }

    /** Makes the folders on the way, and returns where the entry goes. */
    private Path place(Path path) throws IOException {
        Path place = output;
        for (Path part : name.resolve(path)) {
            if (!place.equals(output) && !Files.isDirectory(place, LinkOption.NOFOLLOW_LINKS)) {
                if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
                    throw inTheWay(place, "a file or a link");
                }
                Files.createDirectory(place);
            }
            place = place.resolve(part);
        }
        if (Files.isDirectory(place, LinkOption.NOFOLLOW_LINKS)) {
            throw inTheWay(place, "a folder");
        }
        return place;
    }

    private static Failure inTheWay(Path path, String what) {
        return Failure.usage(Terminal.plain(path + " is " + what + ", and is in the way of an artifact"));
    }

    private static void link(Path link, Path target) throws IOException {
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, target);
    }

    private void write(Path file, InputStream content, boolean executable) throws IOException {
        Path draft = file.resolveSibling(".sluice-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
        try {
            try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
                for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw new InterruptedIOException();
                    }
                    out.write(buffer, 0, count);
                }
            }
            if (executable) {
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(draft);
                permissions.add(PosixFilePermission.OWNER_EXECUTE);
                Files.setPosixFilePermissions(draft, permissions);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
