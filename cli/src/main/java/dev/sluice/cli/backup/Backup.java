package dev.sluice.cli.backup;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.events.Json;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Packs a data folder that nothing is using. */
final class Backup {
    private static final int BUFFER_BYTES = 1 << 16;

    private Backup() {}

    /** The file is closed to other users, and appears whole or not at all. */
    static void write(StackFolder folder, Path file) throws IOException, InterruptedException {
        if (!Files.isDirectory(folder.path().resolve("postgres/data"))) {
            throw Failure.usage(folder.path() + " holds no data of Sluice. See --data");
        }
        Path place = requireFree(file, folder);
        try (Closeable alone = folder.ownStopped()) {
            folder.requireWhole();
            Path draft = Files.createTempFile(place, ".sluice-backup", ".draft");
            try {
                pack(folder.path(), draft);
                force(draft);
                Files.move(draft, file);
                force(place);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    /** Returns the folder that the file goes in. */
    private static Path requireFree(Path file, StackFolder folder) throws IOException {
        Path place = file.toAbsolutePath().getParent();
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Failure.usage(file + " exists already. Choose another name");
        }
        if (place == null || !Files.isDirectory(place)) {
            throw Failure.usage("there is no folder " + place);
        }
        for (Path part : presentParts(folder.path())) {
            if (place.toRealPath().startsWith(part.toRealPath())) {
                throw Failure.usage(file + " would lie inside " + part + ", which it is to hold");
            }
        }
        return place;
    }

    private static List<Path> presentParts(Path data) {
        return BackupFormat.PARTS.stream()
                .map(data::resolve)
                .filter(part -> Files.exists(part, LinkOption.NOFOLLOW_LINKS))
                .toList();
    }

    private static void pack(Path data, Path archive) throws IOException, InterruptedException {
        GzipParameters quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        try (var file = new BufferedOutputStream(Files.newOutputStream(archive), BUFFER_BYTES);
                var gzip = new GzipCompressorOutputStream(file, quick);
                var tar = new TarArchiveOutputStream(new BufferedOutputStream(gzip, BUFFER_BYTES), "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            byte[] manifest = Json.write(new BackupFormat.Manifest(BackupFormat.NUMBER, Instant.now()));
            TarArchiveEntry first = new TarArchiveEntry(BackupFormat.MANIFEST);
            first.setSize(manifest.length);
            tar.putArchiveEntry(first);
            tar.write(manifest);
            tar.closeArchiveEntry();
            for (Path part : presentParts(data)) {
                // An operator may have moved the store to a larger disk, and left a link.
                try (Stream<Path> files = Files.walk(part, FileVisitOption.FOLLOW_LINKS)) {
                    for (Iterator<Path> each = files.iterator(); each.hasNext(); ) {
                        BackupFormat.stopIfInterrupted();
                        add(tar, data, each.next());
                    }
                } catch (UncheckedIOException e) {
                    throw e.getCause();
                }
            }
        }
    }

    private static void add(TarArchiveOutputStream tar, Path data, Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (attributes.isOther()) {
            throw Failure.usage(file + " is neither a file nor a folder");
        }
        boolean isFolder = attributes.isDirectory();
        TarArchiveEntry entry = new TarArchiveEntry(data.relativize(file) + (isFolder ? "/" : ""));
        entry.setMode(isFolder ? 0700 : 0600);
        entry.setSize(isFolder ? 0 : attributes.size());
        entry.setModTime(attributes.lastModifiedTime().toInstant().getEpochSecond() * 1000);
        tar.putArchiveEntry(entry);
        if (!isFolder) {
            Files.copy(file, tar);
        }
        tar.closeArchiveEntry();
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
