package dev.sluice.cli.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.api.RunView;
import dev.sluice.cli.Views;
import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnpackerTest {
    @TempDir
    Path folder;

    private Path output;
    private Path outside;

    @BeforeEach
    void makeFolders() throws IOException {
        output = Files.createDirectory(folder.resolve("output"));
        outside = Files.createDirectory(folder.resolve("outside"));
    }

    @Test
    void filesKeepTheirExecutableBitAndLinksTheirTargetAlsoTheSecondTime() throws IOException {
        byte[] archive = tar(file("bin/a tool", 0755), file("lib/a.so.1", 04644), link("bin/a.so", "../lib/a.so.1"));

        unpack(archive);
        unpack(archive);

        assertThat(output.resolve("cell/bin/a tool")).isExecutable().hasContent("abc");
        assertThat(output.resolve("cell/bin/a.so")).isSymbolicLink().hasContent("abc");
        assertThat(Files.isExecutable(output.resolve("cell/lib/a.so.1"))).isFalse();
    }

    @Test
    void aPathThatLeadsOutIsRefused() {
        for (String path : List.of("../../outside/x", "a/../../../outside/x", outside + "/x")) {
            assertThatThrownBy(() -> unpack(tar(file(path, 0644)))).hasMessageContaining("leads out");
        }
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void linksThatMayLeadOutAreLeftOut() throws IOException {
        TarArchiveEntry hard = new TarArchiveEntry("hard", TarArchiveEntry.LF_LINK);
        hard.setLinkName("here");

        unpack(tar(
                link("here", "."),
                link("up", ".."),
                link("chain", "here/.."),
                link("a/deep", "../.."),
                link("absolute", outside.toString()),
                hard));

        try (Stream<Path> made = Files.list(output.resolve("cell"))) {
            assertThat(made.toList()).containsExactly(output.resolve("cell/here"));
        }
    }

    @Test
    void nothingIsWrittenThroughALinkThatWasThere() throws IOException {
        Path cell = Files.createDirectory(output.resolve("cell"));
        Files.createSymbolicLink(cell.resolve("logs"), outside);
        Files.createSymbolicLink(cell.resolve("file"), outside.resolve("x"));
        Files.createSymbolicLink(output.resolve("other"), outside);

        unpack(tar(file("file", 0644)));
        assertThatThrownBy(() -> unpack(tar(file("logs/x", 0644)))).hasMessageContaining("logs is a file or a link");
        assertThatThrownBy(() -> new Unpacker(output, "other").unpack(new ByteArrayInputStream(tar(file("x", 0644)))))
                .hasMessageContaining("other is a file or a link");

        assertThat(cell.resolve("file")).hasContent("abc");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aFileThatBreaksOffLeavesNothing() {
        assertThatThrownBy(() -> unpack(Arrays.copyOf(tar(file("half", 0644)), 513)))
                .isInstanceOf(IOException.class);

        assertThat(output.resolve("cell")).isEmptyDirectory();
    }

    @Test
    void cellsWhoseNamesComeOutAlikeGetFoldersOfTheirOwn() {
        RunView run = Views.run(
                RunState.PASSED,
                Views.attempted(0, "test (ib)", CellState.PASSED),
                Views.attempted(1, "a/b", CellState.PASSED),
                Views.attempted(2, "A b", CellState.PASSED),
                Views.attempted(3, "..", CellState.PASSED));

        assertThat(FolderNames.of(run).values())
                .containsExactlyInAnyOrder("test-ib", "a-b@" + Views.attempt(1), "A-b@" + Views.attempt(2), "cell");
    }

    private void unpack(byte[] archive) throws IOException {
        new Unpacker(output, "cell").unpack(new ByteArrayInputStream(archive));
    }

    private static TarArchiveEntry file(String path, int mode) {
        TarArchiveEntry entry = new TarArchiveEntry(path, true);
        entry.setMode(mode);
        entry.setSize(3);
        return entry;
    }

    private static TarArchiveEntry link(String path, String target) {
        TarArchiveEntry entry = new TarArchiveEntry(path, TarArchiveEntry.LF_SYMLINK);
        entry.setLinkName(target);
        return entry;
    }

    private static byte[] tar(TarArchiveEntry... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (TarArchiveEntry entry : entries) {
                tar.putArchiveEntry(entry);
                if (entry.getSize() > 0) {
                    tar.write("abc".getBytes(UTF_8));
                }
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
