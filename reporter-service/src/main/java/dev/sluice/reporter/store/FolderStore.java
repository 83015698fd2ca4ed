package dev.sluice.reporter.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** An object is a file, which gets its name only when it is whole. */
final class FolderStore implements Store {
    private static final int BUFFER_BYTES = 128 * 1024;

    private final Path root;

    FolderStore(Path root) {
        this.root = root.toAbsolutePath();
    }

    @Override
    public void put(String key, InputStream content) {
        Path file = root.resolve(Keys.key(key));
        try {
            Path folder = Files.createDirectories(file.getParent());
            Path partial = Files.createTempFile(folder, file.getFileName() + "~", "");
            try {
                try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                    IOUtils.copy(content, Channels.newOutputStream(channel), BUFFER_BYTES);
                    channel.force(false);
                }
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            syncUpFrom(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public InputStream read(String key, long from, long length) {
        try {
            FileChannel channel = FileChannel.open(root.resolve(Keys.key(key)));
            return BoundedInputStream.builder()
                    .setInputStream(Channels.newInputStream(channel.position(from)))
                    .setMaxCount(length)
                    .get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void removeAll(String prefix) {
        int name = Keys.prefix(prefix).lastIndexOf('/') + 1;
        try {
            removeIn(root.resolve(prefix.substring(0, name)), prefix.substring(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void removeIn(Path folder, String nameStart) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, nameStart + "*")) {
            for (Path entry : entries) {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    removeIn(entry, "");
                } else {
                    Files.deleteIfExists(entry);
                }
            }
        } catch (NoSuchFileException gone) {
            return;
        }
        if (nameStart.isEmpty()) {
            Files.deleteIfExists(folder);
        }
    }

    /** A new name is durable only once its folder is, and the folders may be new too. */
    private void syncUpFrom(Path deepest) throws IOException {
        for (Path folder = deepest; folder != null && folder.startsWith(root); folder = folder.getParent()) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }
}
