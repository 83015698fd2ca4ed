package dev.sluice.cli.setup;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** Writes mode-600 files. It replaces none, and drops no text, since GitHub shows an App's key only once. */
final class NewFiles {
    private final Path folder;
    private final List<String> mishaps = new ArrayList<>();

    /** Refuses now what would fail later. */
    NewFiles(Path folder, List<String> names) {
        this.folder = folder;
        for (String name : names) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw Failure.usage(
                        folder.resolve(name) + " exists, and setup replaces no file. Move it, or choose another --dir");
            }
        }
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), ".trial", ""));
        } catch (IOException e) {
            throw Failure.usage(
                    "cannot write in " + folder + " (" + e.getClass().getSimpleName() + "). See --dir");
        }
    }

    void write(String name, String text) {
        Path file = folder.resolve(name);
        try {
            fill(
                    Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                    text);
        } catch (IOException e) {
            mishaps.add("cannot write " + file + " (" + e.getClass().getSimpleName() + "). " + rescue(name, text));
        }
    }

    /** What could not go where it belongs, and where it is now. */
    List<String> mishaps() {
        return mishaps;
    }

    private String rescue(String name, String text) {
        try {
            return "Its text is in " + fill(Files.createTempFile(folder, name + ".", ".new"), text);
        } catch (IOException e) {
            System.err.println("----- " + name + "\n" + text);
            return "Its text is printed above, and is nowhere else: save it now";
        }
    }

    /** Unlike a channel, this stream is not closed by Ctrl-C. */
    private static Path fill(Path file, String text) throws IOException {
        try (var out = new java.io.FileOutputStream(file.toFile())) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
            out.getFD().sync();
        }
        return file;
    }
}
