package dev.sluice.scheduler.harvest;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Copies a cluster's archive, and leaves out all but regular files and the links that stay inside. */
final class Repacker {
    private static final int BUFFER_BYTES = 256 * 1024;
    private static final int EXECUTABLE = 0100;

    private final NavigableSet<String> taken = new TreeSet<>();
    private Optional<String> problem = Optional.empty();

    private final BufferedOutputStream buffered;
    private final TarArchiveOutputStream out;

    Repacker(OutputStream to) {
        buffered = new BufferedOutputStream(to, BUFFER_BYTES);
        out = new TarArchiveOutputStream(buffered, "UTF-8");
        out.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        out.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    /** Returns why a file is missing that should not be. */
    Optional<String> copy(InputStream from) throws IOException {
        TarArchiveInputStream in = new TarArchiveInputStream(from, "UTF-8");
        byte[] buffer = new byte[BUFFER_BYTES];
        for (TarArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
            String path = entry.getName().replaceFirst("^\\./", "");
            if (isWanted(entry, path) && take(path)) {
                out.putArchiveEntry(plain(entry, path));
                for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                    out.write(buffer, 0, count);
                }
                out.closeArchiveEntry();
            }
        }
        return problem;
    }

    void finish() throws IOException {
        out.finish();
        buffered.flush();
    }

    private static boolean isWanted(TarArchiveEntry entry, String path) {
        return entry.isSymbolicLink()
                ? staysInside(path, entry.getLinkName())
                : entry.getLinkFlag() == TarConstants.LF_NORMAL;
    }

    /** It may go up only at its start, where it passes real folders: after a name, which may be a link, it could be anywhere. */
    private static boolean staysInside(String path, String target) {
        long height = path.chars().filter(character -> character == '/').count();
        for (String name : target.split("/", -1)) {
            if (name.equals("..")) {
                if (--height < 0) {
                    return false;
                }
            } else if (!name.isEmpty() && !name.equals(".")) {
                height = 0;
            }
        }
        return !target.isEmpty() && !target.startsWith("/");
    }

    /** The workspace and the scratch folder become one tree, in which the first to have a path keeps it. */
    private boolean take(String path) {
        String below = taken.ceiling(path + "/");
        boolean free = !taken.contains(path) && (below == null || !below.startsWith(path + "/"));
        for (int slash = path.indexOf('/'); free && slash >= 0; slash = path.indexOf('/', slash + 1)) {
            free = !taken.contains(path.substring(0, slash));
        }
        if (free) {
            taken.add(path);
        } else if (problem.isEmpty()) {
            problem = Optional.of(path + " is left out: another artifact has its path");
        }
        return free;
    }

    private static TarArchiveEntry plain(TarArchiveEntry entry, String path) {
        TarArchiveEntry plain = new TarArchiveEntry(path, entry.getLinkFlag());
        plain.setLinkName(entry.getLinkName());
        plain.setSize(entry.getSize());
        plain.setMode((entry.getMode() & EXECUTABLE) == 0 ? 0644 : 0755);
        plain.setModTime(entry.getLastModifiedTime());
        return plain;
    }
}
