package dev.sluice.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.cli.stack.StackFolder;
import dev.sluice.events.Sha;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkingFolderTest {
    @TempDir
    Path root;

    private Path folder;
    private Git git;

    @BeforeEach
    void writeFiles() throws IOException {
        folder = Files.createDirectories(root.resolve("my rocket/.sluice")).getParent();
        git = new Git(folder);
        Files.writeString(folder.resolve(".sluice/ci.yml"), "on: {manual: }\njobs: {a: {steps: [{run: 'true'}]}}\n");
        Files.writeString(folder.resolve(".gitignore"), "*.log\n");
        Files.writeString(folder.resolve("kept.log"), "old");
        Files.writeString(folder.resolve("gone"), "");
    }

    @Test
    void aDirtySnapshotHoldsWhatGitAddWouldAndLeavesTheRepositoryAlone() throws Exception {
        commit();
        Files.writeString(folder.resolve("kept.log"), "new");
        Files.delete(folder.resolve("gone"));
        Files.writeString(Files.createDirectories(folder.resolve(".git/info")).resolve("exclude"), "private");
        for (String name : List.of("untracked", "ignored.log", "private")) {
            Files.writeString(folder.resolve(name), "");
        }
        Map<Path, Instant> before = times();

        WorkingFolder working = WorkingFolder.at(folder);
        Source head = working.head();
        Source dirty = working.snapshot(new StackFolder(root.resolve("data")));

        assertThat(files(head)).containsExactly(".gitignore", ".sluice/ci.yml", "gone", "kept.log");
        assertThat(files(dirty)).containsExactly(".gitignore", ".sluice/ci.yml", "kept.log", "untracked");
        assertThat(dirty.git().text("show", "HEAD:kept.log")).isEqualTo("new");
        dirty.git().text("fsck", "--full");
        assertThat(times()).isEqualTo(before);
    }

    @Test
    void aPlainFolderGivesTheSameCommitTwiceAndNeverItsDataFolder() throws Exception {
        StackFolder data = new StackFolder(folder.resolve("data[1]"));
        data.localTokenFile();
        Source source = WorkingFolder.at(folder).snapshot(data);
        assertThat(files(source)).containsExactly(".gitignore", ".sluice/ci.yml", "gone");
        assertThat(WorkingFolder.at(folder).snapshot(data)).isEqualTo(source);
        assertThat(source.url()).startsWith("file:///").endsWith("/my%20rocket");
    }

    @Test
    void aPipelineIsFoundByKeyOrFileAndMustBeNamedWhenThereAreSeveral() throws Exception {
        Files.writeString(folder.resolve(".sluice/broken.yaml"), "jobs: 3");
        commit();
        Source source = WorkingFolder.at(folder).head();
        assertThat(PipelineChoice.checked(source, "ci").key()).isEqualTo("ci");
        assertThat(PipelineChoice.checked(source, ".sluice/ci.yml").key()).isEqualTo("ci");
        assertThatThrownBy(() -> PipelineChoice.checked(source, null)).hasMessageContaining("broken, ci");
        assertThatThrownBy(() -> PipelineChoice.checked(source, "cd")).hasMessageContaining("no pipeline 'cd'");
        assertThatThrownBy(() -> PipelineChoice.checked(source, "broken")).hasMessageContaining("not valid");
    }

    @Test
    void aServerIsOnlyAskedForACommitThatWasPushed() throws Exception {
        commit();
        git.text("remote", "add", "origin", "git@example.org:acme/rocket.git");
        WorkingFolder working = WorkingFolder.at(folder);
        Sha sha = working.head().sha();
        assertThatThrownBy(() -> working.pushedTo(sha)).hasMessageContaining("no remote branch");
        git.text("update-ref", "refs/remotes/origin/main", "HEAD");
        assertThat(working.pushedTo(sha)).isEqualTo("acme/rocket");
    }

    private void commit() throws Exception {
        git.text("init", "--quiet");
        git.text("add", "--force", ".");
        git.text(
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.org",
                "-c",
                "maintenance.auto=false",
                "commit",
                "--no-gpg-sign",
                "-m",
                "First");
    }

    private static List<String> files(Source source) throws Exception {
        return source.git()
                .text("ls-tree", "-r", "--name-only", source.sha().value())
                .lines()
                .toList();
    }

    private Map<Path, Instant> times() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.collect(Collectors.toMap(
                    file -> file, file -> Instant.ofEpochMilli(file.toFile().lastModified())));
        }
    }
}
