package dev.sluice.reporter.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.events.Harvest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/**
 * An uploaded archive, written anew as it is read: only what {@link Layout} allows, and with headers of our own. Links
 * come last, since it takes all of them to judge one. The members and the problem are known at the end.
 */
final class CleanTar extends InputStream {
    private static final int BLOCK = TarConstants.DEFAULT_RCDSIZE;
    private static final int MAX_NAMED = 5;
    private static final int MAX_SHOWN = 120;

    /** Members that take about a megabyte of memory. */
    private static final int MANY_MEMBERS = 4_000;

    private static final int MANY_CHARACTERS = 500_000;

    private final UntrustedTar upload;
    private final Limits limits;
    private final Runnable whenLarge;
    private final Layout layout = new Layout();
    private final List<String> firstLeftOut = new ArrayList<>();
    private InputStream framing = InputStream.nullInputStream();
    private boolean inFile;
    private @Nullable Iterator<Member> links;
    private boolean ended;
    private long length;
    private long bytes;
    private long characters;
    private long leftOut;
    private boolean large;

    /** @param characters of all paths and links together */
    record Limits(int files, long bytes, int characters) {
        static final Limits STATED = new Limits(Harvest.MAX_ARTIFACTS, Harvest.MAX_ARTIFACT_BYTES, 16_000_000);
    }

    /** @param whenLarge called once, before the list of members takes much memory; it may block */
    CleanTar(InputStream upload, Limits limits, Runnable whenLarge) {
        this.upload = new UntrustedTar(upload);
        this.limits = limits;
        this.whenLarge = whenLarge;
    }

    long length() {
        return length;
    }

    long bytes() {
        return bytes;
    }

    Collection<Member> members() {
        return layout.members();
    }

    Optional<String> problem() {
        String more = leftOut > MAX_NAMED ? ", and " + (leftOut - MAX_NAMED) + " more" : "";
        return leftOut == 0
                ? Optional.empty()
                : Optional.of("Left out: " + String.join(", ", firstLeftOut) + more + ".");
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int wanted) throws IOException {
        while (wanted > 0) {
            int read = framing.read(buffer, offset, wanted);
            if (read < 0 && inFile) {
                read = upload.read(buffer, offset, wanted);
            }
            if (read >= 0) {
                length += read;
                return read;
            }
            if (ended) {
                return -1;
            }
            framing = new ByteArrayInputStream(nextFraming());
        }
        return 0;
    }

    /** The padding after a file, the next member's header, or the archive's end. */
    private byte[] nextFraming() throws IOException {
        if (inFile) {
            inFile = false;
            return new byte[Math.floorMod(-length, BLOCK)];
        }
        while (links == null) {
            Optional<TarArchiveEntry> entry = upload.next();
            if (entry.isEmpty()) {
                layout.removeLinksThroughLinks().forEach(link -> leaveOut(link.path(), "a link through another link"));
                links = members().stream()
                        .filter(member -> member.link() != null)
                        .iterator();
            } else {
                Optional<byte[]> header = take(entry.get());
                if (header.isPresent()) {
                    inFile = true;
                    return header.get();
                }
            }
        }
        if (links.hasNext()) {
            return headerOf(links.next());
        }
        ended = true;
        return new byte[2 * BLOCK];
    }

    /** Returns a header if the entry is a file to keep. */
    private Optional<byte[]> take(TarArchiveEntry entry) throws IOException {
        if (entry.isDirectory()) {
            return Optional.empty();
        }
        String path = Layout.tidy(entry.getName());
        String link = entry.isSymbolicLink() ? entry.getLinkName() : null;
        long size = link == null ? entry.getSize() : 0;
        int text = path.length() + (link == null ? 0 : link.length());
        Optional<String> objection =
                objectionToKind(entry).or(() -> layout.objectionTo(path, link)).or(() -> objectionToAmount(size, text));
        if (objection.isPresent()) {
            leaveOut(path, objection.get());
            return Optional.empty();
        }
        bytes += size;
        characters += text;
        if (!large && (layout.size() > MANY_MEMBERS || characters > MANY_CHARACTERS)) {
            large = true;
            whenLarge.run();
        }
        if (link != null) {
            layout.add(new Member(path, 0, 0, link));
            return Optional.empty();
        }
        byte[] header = headerOf(path, entry);
        layout.add(new Member(path, length + header.length, size, null));
        return Optional.of(header);
    }

    private static Optional<String> objectionToKind(TarArchiveEntry entry) {
        return switch (entry.getLinkFlag()) {
            case TarConstants.LF_NORMAL, TarConstants.LF_OLDNORM, TarConstants.LF_SYMLINK -> Optional.empty();
            case TarConstants.LF_LINK -> Optional.of("a hard link");
            default -> Optional.of("not a regular file");
        };
    }

    private Optional<String> objectionToAmount(long size, int text) {
        if (layout.size() >= limits.files()) {
            return Optional.of("past the limit of " + limits.files() + " files");
        }
        if (size > limits.bytes() - bytes) {
            return Optional.of("past the limit of " + limits.bytes() + " bytes");
        }
        if (text > limits.characters() - characters) {
            return Optional.of("past the limit of " + limits.characters() + " characters in all paths");
        }
        return Optional.empty();
    }

    private void leaveOut(String path, String why) {
        if (leftOut++ < MAX_NAMED) {
            firstLeftOut.add(shown(path, MAX_SHOWN) + " (" + why + ")");
        }
    }

    /** On one line, and no longer than that. */
    static String shown(String text, int characters) {
        return text.codePoints()
                .limit(characters)
                .map(point -> Character.isISOControl(point) ? ' ' : point)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static byte[] headerOf(String path, TarArchiveEntry given) throws IOException {
        TarArchiveEntry file = new TarArchiveEntry(path);
        file.setSize(given.getSize());
        file.setMode((given.getMode() & 0111) == 0 ? 0644 : 0755);
        long seconds = given.getLastModifiedTime().to(TimeUnit.SECONDS);
        file.setModTime(FileTime.from(Math.max(0, Math.min(seconds, TarConstants.MAXSIZE)), TimeUnit.SECONDS));
        return encode(file);
    }

    private static byte[] headerOf(Member member) throws IOException {
        TarArchiveEntry link = new TarArchiveEntry(member.path(), TarConstants.LF_SYMLINK);
        link.setLinkName(requireNonNull(member.link()));
        link.setMode(0777);
        link.setModTime(0);
        return encode(link);
    }

    /** The library writes only the header, so that a file's bytes need not pass through it in blocks of 512. */
    private static byte[] encode(TarArchiveEntry entry) throws IOException {
        ByteArrayOutputStream header = new ByteArrayOutputStream(BLOCK);
        entry.setName(fitted(entry.getName(), TarConstants.LF_GNUTYPE_LONGNAME, header));
        entry.setLinkName(fitted(entry.getLinkName(), TarConstants.LF_GNUTYPE_LONGLINK, header));
        TarArchiveOutputStream tar = new TarArchiveOutputStream(header, "UTF-8");
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        tar.putArchiveEntry(entry);
        return header.toByteArray();
    }

    /** Puts a long name in an entry of its own. The library would too, but takes quadratic time to shorten it. */
    private static String fitted(String name, byte kind, ByteArrayOutputStream header) throws IOException {
        byte[] whole = name.getBytes(UTF_8);
        if (whole.length < TarConstants.NAMELEN) {
            return name;
        }
        TarArchiveEntry carrier = new TarArchiveEntry(TarConstants.GNU_LONGLINK, kind);
        carrier.setSize(whole.length + 1L);
        carrier.setModTime(0);
        header.write(encode(carrier));
        header.write(Arrays.copyOf(whole, (whole.length / BLOCK + 1) * BLOCK));
        return "long-name";
    }
}
