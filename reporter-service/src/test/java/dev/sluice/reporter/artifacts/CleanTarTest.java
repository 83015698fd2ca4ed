package dev.sluice.reporter.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.service.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanTarTest {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Cleaned(byte[] bytes, List<Member> members, String problem) {
        List<String> paths() {
            return members.stream().map(Member::path).toList();
        }
    }

    @Test
    void whatIsKeptUnpacksWithTheSystemsTarAndLiesWhereTheIndexSays(@TempDir Path folder) throws Exception {
        String deep = "long/".repeat(60) + "name";
        Cleaned clean = clean(new Tar()
                .link("lib/libx.so", "libx.so.1")
                .link("lib/libx.so.1", "../bin/tool")
                .other("bin/", TarConstants.LF_DIR, "")
                .file("./bin//tool", "#!/bin/sh".getBytes(UTF_8), 06777)
                .file("empty", "")
                .file(deep, "x".repeat(512))
                .link("far", deep));

        assertThat(clean.problem()).isEmpty();
        Files.write(folder.resolve("a.tar"), clean.bytes());
        assertThat(new ProcessBuilder("tar", "-xpf", "a.tar")
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        assertThat(folder.resolve("lib/libx.so")).isSymbolicLink().hasContent("#!/bin/sh");
        assertThat(folder.resolve("far")).hasContent("x".repeat(512));
        assertThat(Files.getAttribute(folder.resolve("bin/tool"), "unix:mode")).isEqualTo(0100755);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("empty"))))
                .isEqualTo("rw-r--r--");
        assertThat(clean.members())
                .filteredOn(member -> member.link() == null)
                .hasSize(3)
                .allSatisfy(member -> assertThat(folder.resolve(member.path()))
                        .hasBinaryContent(Arrays.copyOfRange(
                                clean.bytes(), (int) member.start(), (int) (member.start() + member.bytes()))));
    }

    @Test
    void eachUnsafeEntryIsLeftOutAndNamedWhileTheRestIsKept() throws IOException {
        assertLeftOut(new Tar().file("/etc/passwd", "x"), "/etc/passwd (outside the workspace)");
        assertLeftOut(new Tar().file("a/../../b", "x"), "a/../../b (outside the workspace)");
        assertLeftOut(new Tar().file("sub/.GIT/config", "x"), "sub/.GIT/config (a path with .git)");
        assertLeftOut(new Tar().file("a", "1").file("./a", "2"), "a (a second file of this name)", "a");
        assertLeftOut(new Tar().file("a", "1").file("a.b", "").file("a/b", "2"), "a/b (below a file)", "a", "a.b");
        assertLeftOut(new Tar().link("a", "b").file("a/c/d", "2"), "a/c/d (below a link)", "a");
        assertLeftOut(new Tar().file("a/b", "2").link("a", "c"), "a (the name of a folder)", "a/b");
        assertLeftOut(new Tar().link("a", "/etc"), "a (a link that may lead outside)");
        assertLeftOut(new Tar().link("a/b", "../../c"), "a/b (a link that may lead outside)");
        assertLeftOut(new Tar().link("a", "in-checkout/../b"), "a (a link that may lead outside)");
        assertLeftOut(new Tar().link("a", ".git/hooks"), "a (a link to a path with .git)");
        assertLeftOut(new Tar().link("a", "b/c").link("b", "."), "a (a link through another link)", "b");
        assertLeftOut(new Tar().other("a", TarConstants.LF_LINK, "/etc/passwd"), "a (a hard link)");
        assertLeftOut(new Tar().other("a\nb", TarConstants.LF_FIFO, ""), "a b (not a regular file)");
        assertLeftOut(new Tar().other("a", TarConstants.LF_CHR, ""), "a (not a regular file)");
        assertThat(clean(new Tar().file("é".repeat(128), "").file("a/".repeat(512) + "b", ""))
                        .paths())
                .isEmpty();
    }

    @Test
    void aPathMayHave1024BytesAndANameInIt255() throws IOException {
        List<String> kept = List.of(
                "a".repeat(99),
                "a".repeat(100),
                "é".repeat(127) + "a",
                "b/".repeat(255) + "c",
                "b/".repeat(255) + "cc",
                "d/".repeat(511) + "dd");
        Tar tar = new Tar().file("é".repeat(128), "").file("d/".repeat(511) + "ddd", "");
        kept.forEach(path -> tar.file(path, "x"));

        assertThat(namesIn(clean(tar).bytes())).isEqualTo(kept);
    }

    @Test
    void whatIsPastALimitIsLeftOut() throws IOException {
        Tar many = new Tar().file("big", "12345678901");
        IntStream.range(0, 9).forEach(i -> many.file("f" + i, "12345"));
        Cleaned clean = clean(many.bytes(), new CleanTar.Limits(2, 10, 100));

        assertThat(clean.paths()).containsExactly("f0", "f1");
        assertThat(clean.problem())
                .startsWith("Left out: big (past the limit of 10 bytes), f2 (past the limit of 2 files)")
                .endsWith(", and 3 more.");
        assertThat(clean(new Tar().file("abc", "").file("def", "").bytes(), new CleanTar.Limits(9, 9, 5))
                        .problem())
                .contains("def (past the limit of 5 characters");
    }

    @Test
    void anArchiveThatIsCutOffAnywhereIsRefused() throws IOException {
        byte[] whole =
                new Tar().file("a", "x".repeat(600)).file("b".repeat(200), "y").bytes();
        for (int length = 64; length <= whole.length - 1024; length += 64) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> clean(part, CleanTar.Limits.STATED))
                    .as("%d bytes", length)
                    .isInstanceOf(Refusal.class);
        }
        assertThat(clean(new byte[0], CleanTar.Limits.STATED).bytes()).isEqualTo(new byte[1024]);
    }

    @Test
    void headersThatWouldFillTheMemoryAreRefused() {
        assertThatThrownBy(() -> clean(new Tar().longName(200_000).file("a", "")))
                .hasMessageContaining("over 64 KiB of headers");
        assertThatThrownBy(() -> clean(new Tar()
                        .other("g", TarConstants.LF_PAX_GLOBAL_EXTENDED_HEADER, "")
                        .file("a", "")))
                .hasMessageContaining("global header");
    }

    @Test
    void randomArchivesNeverKeepAWayOutAndDamagedOnesGiveOnlyRefusals() throws IOException {
        Random random = new Random(6);
        List<String> names = List.of("a", "a", "b", "b", "a.b", "..", ".", "", ".git");
        Supplier<String> path = () -> random.ints(1 + random.nextInt(3), 0, names.size())
                .mapToObj(names::get)
                .collect(Collectors.joining("/"));
        int links = 0;
        for (int round = 0; round < 400; round++) {
            Tar tar = new Tar();
            for (int i = 0; i < 8; i++) {
                String name = path.get().replaceFirst("/+$", "");
                if (random.nextBoolean()) {
                    tar.link(name, path.get());
                } else {
                    tar.file(name, "");
                }
            }
            byte[] bytes = tar.bytes();
            Cleaned clean = clean(bytes, CleanTar.Limits.STATED);
            assertThat(namesIn(clean.bytes()))
                    .containsExactlyInAnyOrderElementsOf(clean.paths())
                    .doesNotHaveDuplicates();
            for (Member member : clean.members()) {
                Path place = Path.of("/root").resolve(member.path());
                assertThat(place.normalize()).isEqualTo(place).startsWithRaw(Path.of("/root"));
                assertThat(clean.paths()).noneMatch(other -> other.startsWith(member.path() + "/"));
                if (member.link() != null) {
                    links++;
                    assertThat(place.resolveSibling(member.link()).normalize()).startsWithRaw(Path.of("/root"));
                }
            }

            bytes[random.nextInt(8 * 512)] = (byte) random.nextInt();
            Throwable failure = catchThrowable(() -> clean(bytes, CleanTar.Limits.STATED));
            assertThat(failure == null || failure instanceof Refusal)
                    .as("%s", failure)
                    .isTrue();
        }
        assertThat(links).isGreaterThan(50);
    }

    @Test
    void aRangeIsOnePartOfTheFileOrIsIgnored() {
        assertThat(ByteRange.parse("bytes=2-4", 10)).contains(new ByteRange(2, 3));
        assertThat(ByteRange.parse("bytes=2-", 10)).contains(new ByteRange(2, 8));
        assertThat(ByteRange.parse("bytes=0-99999999999999999999999", 10)).contains(new ByteRange(0, 10));
        assertThat(ByteRange.parse("bytes=-3", 10)).contains(new ByteRange(7, 3));
        assertThat(ByteRange.parse("bytes=-30", 10)).contains(new ByteRange(0, 10));
        for (String beyond : List.of("bytes=10-", "bytes=-0", "bytes=99999999999999999999999-")) {
            assertThat(ByteRange.parse(beyond, 10)).map(ByteRange::length).contains(0L);
        }
        for (String ignored : List.of("bytes=4-2", "bytes=0-1,3-4", "lines=1-2", "bytes=-", "")) {
            assertThat(ByteRange.parse(ignored, 10)).isEmpty();
        }
    }

    private static void assertLeftOut(Tar tar, String what, String... kept) throws IOException {
        Cleaned clean = clean(tar.file("z", "good"));
        List<String> expected = Stream.concat(Stream.of(kept), Stream.of("z")).toList();
        assertThat(clean.problem()).isEqualTo("Left out: " + what + ".");
        assertThat(clean.paths()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(namesIn(clean.bytes())).containsExactlyInAnyOrderElementsOf(expected);
    }

    static List<String> namesIn(byte[] archive) throws IOException {
        List<String> names = new ArrayList<>();
        try (var tar = new TarArchiveInputStream(new ByteArrayInputStream(archive), "UTF-8")) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                names.add(entry.getName());
            }
        }
        return names;
    }

    private static Cleaned clean(Tar tar) throws IOException {
        return clean(tar.bytes(), CleanTar.Limits.STATED);
    }

    private static Cleaned clean(byte[] upload, CleanTar.Limits limits) throws IOException {
        CleanTar tar = new CleanTar(new ByteArrayInputStream(upload), limits, () -> {});
        byte[] bytes = tar.readAllBytes();
        assertThat(tar.length()).isEqualTo(bytes.length);
        return new Cleaned(bytes, List.copyOf(tar.members()), tar.problem().orElse(""));
    }
}
