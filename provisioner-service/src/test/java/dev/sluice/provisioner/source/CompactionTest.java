package dev.sluice.provisioner.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.provisioner.Requester;
import dev.sluice.provisioner.Surroundings;
import dev.sluice.provisioner.disk.ClusterDisk;
import dev.sluice.service.DataFolder;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.slurm.SlurmOptions;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class CompactionTest {
    private static final int PUSHES = 66;
    private static final String NAME = "github+acme+busy.git";

    Surroundings around;

    @Inject
    Sources sources;

    @Inject
    Mirrors mirrors;

    @Inject
    DataFolder data;

    @Test
    void manyPushesLeaveFewPacksAndEveryCommitCanStillBeCheckedOut(@TempDir Path folder) throws IOException {
        HostedRepository repository = around.github().createRepository("acme/busy", Map.of("a", "0"));
        Path root = folder.resolve("a 'root'");
        try (ClusterDisk disk = new ClusterDisk(host(root), "test")) {
            List<String> commits = new ArrayList<>();
            for (int push = 0; push < PUSHES; push++) {
                commits.add(repository.commit("branch-" + push, Map.of("a", "push " + push)));
                checkOut(disk, repository, commits.get(push));
            }

            mirrors.compact(NAME);
            disk.compactCaches();

            assertThat(packs(data.path().resolve("mirrors").resolve(NAME))).isLessThan(20);
            assertThat(packs(root.resolve("source-test/caches").resolve(NAME))).isLessThan(20);
            for (int push : List.of(0, PUSHES - 1)) {
                assertThat(checkOut(disk, repository, commits.get(push)).resolve("a"))
                        .hasContent("push " + push);
            }
        }
    }

    @Test
    void aRestartedProvisionerSendsOnlyWhatTheCacheLacks(@TempDir Path root) throws IOException {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        HostedRepository repository = around.github()
                .createRepository(
                        "acme/restarted", Map.of("noise", Base64.getEncoder().encodeToString(noise)));
        repository.annotatedTag("v1", repository.head("main"));
        List<Long> sent = new ArrayList<>();
        for (String workspace : List.of("before", "after")) {
            try (ClusterDisk disk = new ClusterDisk(host(root), "test");
                    Source source =
                            sources.open(RunId.random(), spec(repository, repository.head("main")), line -> {})) {
                sent.add(disk.checkOut(workspace, source));
                assertThat(Path.of(disk.places(workspace).tree(), ".git/packed-refs"))
                        .content()
                        .contains("refs/tags/v1");
            }
        }

        assertThat(sent.get(0)).isGreaterThan(noise.length);
        assertThat(sent.get(1)).isLessThan(2_000);
    }

    @Test
    void aWorkspaceMadeFromASpareIsAsAFreshOneWouldBe(@TempDir Path root) throws Exception {
        HostedRepository repository = around.github()
                .createRepository(
                        "acme/spared",
                        Map.of("same", "a\n", "purged", "b", "changed", "old", "gone/file", "c", ".sluice/x", "old"));
        repository.annotatedTag("v1", repository.head("main"));
        try (ClusterDisk disk = new ClusterDisk(host(root), "test")) {
            Files.writeString(
                    checkOut(disk, repository, repository.head("main")).resolve("same"), "a job's change");
            disk.makeSpares();
            Path spare = spares(root).get(0).resolve("tree");
            Object unchanged = Files.getAttribute(spare.resolve("same"), "unix:ino");
            Files.delete(spare.resolve("purged"));
            repository.deleteRef("refs/tags/v1");

            String next = repository.commit("main", Map.of("changed", "new", ".sluice/x", "new"), Set.of("gone/file"));
            Path tree = checkOut(disk, repository, next);

            assertThat(Files.getAttribute(tree.resolve("same"), "unix:ino")).isEqualTo(unchanged);
            assertThat(
                            Requester.shell(
                                    tree,
                                    "git rev-parse HEAD; git status --short; git tag; ls; cat same purged changed ../control/x"))
                    .isEqualTo(next + "\nchanged\npurged\nsame\na\nbnewnew");

            disk.makeSpares();
            assertThat(checkOut(disk, repository, repository.commit("main", Map.of(".gitattributes", "same eol=crlf")))
                            .resolve("same"))
                    .hasBinaryContent(new byte[] {'a', '\r', '\n'});

            disk.makeSpares();
            Files.setLastModifiedTime(
                    spares(root).get(0), FileTime.from(Instant.now().minus(Duration.ofHours(25))));
            disk.compactCaches();
            assertThat(spares(root)).hasSize(1);
        }
    }

    private static List<Path> spares(Path root) throws IOException {
        try (Stream<Path> spares = Files.list(root.resolve("source-test/spares"))) {
            return spares.toList();
        }
    }

    private static ClusterSettings host(Path root) {
        return new ClusterSettings(
                "here", ClusterSettings.Type.HOST, List.of(), Optional.empty(), root.toString(), SlurmOptions.NONE, 1);
    }

    private static AttemptSpec spec(HostedRepository repository, String commit) {
        return new AttemptSpec(
                new Repository(repository.name(), repository.installation()),
                new AttemptSpec.Source(repository.gitUrl(), new Sha(commit), new Sha(commit)),
                Trust.BRANCH,
                "alpha",
                SlurmOptions.NONE,
                Work.of(List.of()),
                List.of(),
                Provision.PLAIN);
    }

    private Path checkOut(ClusterDisk disk, HostedRepository repository, String commit) throws IOException {
        AttemptId attempt = new AttemptId(RunId.random(), 0, 1);
        try (Source source = sources.open(attempt.run(), spec(repository, commit), line -> {})) {
            disk.checkOut(attempt.toString(), source);
        }
        return Path.of(disk.places(attempt.toString()).tree());
    }

    private static long packs(Path repository) throws IOException {
        try (Stream<Path> files = Files.list(repository.resolve("objects/pack"))) {
            return files.filter(file -> file.toString().endsWith(".pack")).count();
        }
    }
}
