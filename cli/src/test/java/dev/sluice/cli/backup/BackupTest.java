package dev.sluice.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.StackFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final String MANIFEST = "{\"format\": 1, \"createdAt\": \"2027-01-01T00:00:00Z\"}";
    private static final List<String> KEPT =
            List.of("secrets/kafka", "postgres/data/base/1", "kafka/data/0.log", "reporter/store/" + "long".repeat(40));
    private static final List<String> LEFT_OUT = List.of("provisioner/mirrors/a", "logs/kafka.log", "local/work");

    @TempDir
    Path folder;

    private StackFolder old;
    private StackFolder fresh;
    private Path file;

    @BeforeEach
    void fill() throws IOException {
        old = new StackFolder(folder.resolve("old"));
        fresh = new StackFolder(Files.createDirectory(folder.resolve("new")));
        file = Files.createDirectory(folder.resolve("backups")).resolve("one");
        for (String name : Stream.concat(KEPT.stream(), LEFT_OUT.stream()).toList()) {
            Files.createDirectories(old.path().resolve(name).getParent());
            Files.writeString(old.path().resolve(name), name);
        }
        Files.createDirectory(old.path().resolve("postgres/data/empty"));
    }

    @Test
    void dataComesBackInAnotherFolderEvenFromBehindALinkAndCachesDoNot() throws Exception {
        Path store = old.path().resolve("reporter/store");
        Files.createSymbolicLink(store, Files.move(store, folder.resolve("large-disk")));
        Backup.write(old, file);
        new Restore(file, fresh).run();

        assertThat(file.getParent().toFile().list()).containsExactly("one");
        assertThat(KEPT)
                .allSatisfy(name -> assertThat(fresh.path().resolve(name)).hasContent(name));
        assertThat(LEFT_OUT).noneMatch(name -> Files.exists(fresh.path().resolve(name)));
        assertThat(fresh.path().resolve("postgres/data/empty")).isEmptyDirectory();
        assertThat(mode(file)).isEqualTo("rw-------");
        assertThat(mode(fresh.path().resolve("secrets"))).isEqualTo("rwx------");
        fresh.requireWhole();
    }

    @Test
    void aBackupThatCannotBeWholeLeavesNoFile() throws Exception {
        Files.createSymbolicLink(old.path().resolve("reporter/loop"), old.path().resolve("reporter"));
        assertThatThrownBy(() -> Backup.write(old, file)).isInstanceOf(IOException.class);
        assertThat(file.getParent()).isEmptyDirectory();
    }

    @Test
    void aBackupNeedsDataAndAFreeNameOutsideIt() throws Exception {
        assertThatThrownBy(() -> Backup.write(fresh, file)).hasMessageContaining("holds no data");
        assertThatThrownBy(() -> Backup.write(old, old.path().resolve("kafka/x")))
                .hasMessageContaining("would lie inside");
        assertThatThrownBy(() -> Backup.write(old, file.resolve("x"))).hasMessageContaining("no folder");
        Files.writeString(file, "earlier");
        assertThatThrownBy(() -> Backup.write(old, file)).hasMessageContaining("exists already");
    }

    @Test
    void neitherTouchesAFolderThatAKilledStackStillUses() throws Exception {
        Backup.write(old, file);
        Process server = new ProcessBuilder("sleep", "120").start();
        try {
            Files.writeString(old.part("run").resolve("postgres.pid"), server.pid() + "\n");
            assertThatThrownBy(() -> Backup.write(old, file.resolveSibling("two")))
                    .hasMessageContaining("process " + server.pid());
            assertThatThrownBy(() -> new Restore(file, old).run()).hasMessageContaining("process " + server.pid());
        } finally {
            server.destroy();
        }
    }

    @Test
    void aFolderThatIsNotEmptyIsLeftAsItIs() throws Exception {
        Backup.write(old, file);
        assertThatThrownBy(() -> new Restore(file, old).run()).hasMessageContaining("is not empty");
        Files.writeString(fresh.path().resolve("thesis"), "");
        assertThatThrownBy(() -> new Restore(file, fresh).run()).hasMessageContaining("is not empty");
        assertThat(fresh.path().toFile().list()).containsExactly("thesis");
    }

    @Test
    void anArchiveThatIsCutOffOrChangedAnywhereRestoresNothing() throws Exception {
        Backup.write(old, file);
        byte[] whole = Files.readAllBytes(file);
        for (int length = whole.length - 1; length >= 0; length -= 7) {
            assertRefused(Arrays.copyOf(whole, length), "");
        }
        assertRefused(Arrays.copyOf(whole, whole.length - 1), "cut off or damaged");
        whole[whole.length - 6] ^= 1;
        assertRefused(whole, "cut off or damaged");
    }

    @Test
    void aForeignArchiveOrANewerFormatIsRefused() throws Exception {
        assertRefused("some text".getBytes(UTF_8), "is not a backup");
        assertRefused(archive("README", "hello"), "is not a backup");
        assertRefused(
                archive(BackupFormat.MANIFEST, "{\"format\": 2}"), "has format 2, but this release reads format 1");
        assertRefused(archive(BackupFormat.MANIFEST, MANIFEST), "cut off or damaged");
        assertRefused(
                archive(BackupFormat.MANIFEST, MANIFEST, "secrets/../../../x", ""), "which no backup of Sluice has");
    }

    @Test
    void whatAKilledRestoreLeftIsNotUsed() throws Exception {
        Files.createDirectories(old.restoreDraft());
        assertThatThrownBy(() -> Backup.write(old, file)).hasMessageContaining("did not finish");
    }

    private void assertRefused(byte[] archive, String cause) throws IOException {
        Files.write(file, archive);
        assertThatThrownBy(() -> new Restore(file, fresh).run())
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause);
        assertThat(fresh.path().toFile().list()).containsExactly("run");
        fresh.requireWhole();
    }

    private static byte[] archive(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                TarArchiveEntry entry = new TarArchiveEntry(namesAndTexts[i]);
                entry.setSize(namesAndTexts[i + 1].length());
                tar.putArchiveEntry(entry);
                tar.write(namesAndTexts[i + 1].getBytes(UTF_8));
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
