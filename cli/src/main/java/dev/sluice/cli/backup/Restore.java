package dev.sluice.cli.backup;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.embedded.Folders;
import dev.sluice.events.Json;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks a backup in an empty data folder. Nothing is put in place before all of it has passed its checksum. */
final class Restore {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_MANIFEST_BYTES = 4096;

    /** What every command that looks at a data folder makes. */
    private static final String LOCKS = "run";

    private final Path file;
    private final StackFolder folder;

    Restore(Path file, StackFolder folder) {
        this.file = file;
        this.folder = folder;
    }

    /** Returns when the backup was made. */
    Instant run() throws IOException, InterruptedException {
        if (!Files.isRegularFile(file)) {
            throw Failure.usage("there is no file " + file);
        }
        if (!Files.exists(folder.path().resolve(LOCKS))) {
            // A stranger's folder is not to get a lock file.
            requireEmpty();
        }
        try (Closeable alone = folder.ownStopped()) {
            requireEmpty();
            Path draft = folder.restoreDraft();
            Folders.delete(draft);
            Instant made = unpackOrLeaveNothing(Folders.createPrivate(draft));
            for (String part : BackupFormat.PARTS) {
                if (Files.exists(draft.resolve(part))) {
                    Files.move(draft.resolve(part), folder.path().resolve(part));
                }
            }
            flushDisk();
            Files.delete(draft);
            return made;
        }
    }

    private void requireEmpty() throws IOException {
        try (Stream<Path> entries = Files.list(folder.path())) {
            if (entries.anyMatch(entry -> !entry.endsWith(LOCKS))) {
                throw Failure.usage(folder.path() + " is not empty. Move it away, or choose another --data");
            }
        }
    }

    private Instant unpackOrLeaveNothing(Path draft) throws IOException, InterruptedException {
        try {
            Instant made = unpack(draft);
            EmbeddedPostgres.adopt(draft.resolve("postgres"));
            return made;
        } catch (IOException | InterruptedException | RuntimeException e) {
            Folders.delete(draft);
            throw e;
        }
    }

    private Instant unpack(Path draft) throws IOException, InterruptedException {
        try (InputStream raw = Files.newInputStream(file);
                InputStream bytes = gunzip(raw);
                var tar = new TarArchiveInputStream(bytes, "UTF-8")) {
            Instant made = readManifest(tar);
            for (TarArchiveEntry entry = next(tar); entry != null; entry = next(tar)) {
                BackupFormat.stopIfInterrupted();
                extract(entry, tar, draft);
            }
            // The checksum is at the very end.
            bytes.transferTo(OutputStream.nullOutputStream());
            if (!Stream.of("postgres/data", "secrets").allMatch(part -> Files.isDirectory(draft.resolve(part)))) {
                throw damaged();
            }
            return made;
        } catch (EOFException | ZipException e) {
            throw damaged();
        }
    }

    private InputStream gunzip(InputStream raw) throws IOException {
        try {
            return new BufferedInputStream(new GZIPInputStream(raw, BUFFER_BYTES), BUFFER_BYTES);
        } catch (EOFException | ZipException e) {
            throw foreign();
        }
    }

    private Instant readManifest(TarArchiveInputStream tar) throws EOFException {
        record Numbered(int format) {}
        try {
            TarArchiveEntry first = tar.getNextEntry();
            if (first == null || !first.getName().equals(BackupFormat.MANIFEST)) {
                throw foreign();
            }
            byte[] json = tar.readNBytes(MAX_MANIFEST_BYTES);
            int format = Json.read(json, Numbered.class).format();
            if (format != BackupFormat.NUMBER) {
                throw Failure.usage(
                        "%s has format %d, but this release reads format %d. Restore it with the release that made it"
                                .formatted(file, format, BackupFormat.NUMBER));
            }
            return Json.read(json, BackupFormat.Manifest.class).createdAt();
        } catch (EOFException e) {
            throw e;
        } catch (IOException | IllegalArgumentException e) {
            throw foreign();
        }
    }

    private @Nullable TarArchiveEntry next(TarArchiveInputStream tar) {
        try {
            return tar.getNextEntry();
        } catch (IOException | IllegalArgumentException e) {
            throw damaged();
        }
    }

    private void extract(TarArchiveEntry entry, InputStream content, Path draft) throws IOException {
        Path target = draft.resolve(entry.getName()).normalize();
        boolean plain = entry.isDirectory() || entry.getLinkFlag() == TarArchiveEntry.LF_NORMAL;
        if (!plain || BackupFormat.PARTS.stream().noneMatch(part -> target.startsWith(draft.resolve(part)))) {
            throw Failure.usage(file + " holds " + entry.getName() + ", which no backup of Sluice has");
        }
        if (entry.isDirectory()) {
            Folders.createPrivate(target);
        } else {
            Files.createDirectories(target.getParent());
            Files.copy(content, target);
            Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-------"));
            Files.setLastModifiedTime(target, entry.getLastModifiedTime());
        }
    }

    /** Once, since a database has thousands of files. */
    private void flushDisk() throws IOException, InterruptedException {
        if (new ProcessBuilder("sync", "-f", folder.path().toString())
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            throw Failure.infrastructure("cannot write " + folder.path() + " to the disk");
        }
    }

    private Failure foreign() {
        return Failure.usage(file + " is not a backup of Sluice");
    }

    private Failure damaged() {
        return Failure.usage(file + " is cut off or damaged. Nothing was restored");
    }
}
