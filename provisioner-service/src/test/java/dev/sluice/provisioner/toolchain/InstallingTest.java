package dev.sluice.provisioner.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.api.CacheList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ClusterEvent;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.Toolchain;
import dev.sluice.events.Toolchain.Channel;
import dev.sluice.events.Toolchain.Download;
import dev.sluice.events.Trust;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.download.Archives;
import dev.sluice.provisioner.download.Release;
import dev.sluice.settings.ClusterSettings;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The tests play admission and the scheduler. Each has a repository of its own, and so a cache of its own. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class InstallingTest extends ToolchainFixture {
    @Test
    void racingRunsShareOneDownloadWhichDelaysNobodyElseAndThenNeedNoIndex() {
        Download kit = download(
                "1.0", FILE, null, "echo \"$KIT_VERSION $KIT_PATH $SLUICE_PREFIX\" >made; echo patched", "bin/tool");
        CountDownLatch resume =
                site.stall(publish("kit-1.0.tar.gz", Map.of("kit-1.0/bin/tool", "#!/bin/sh\necho works")));
        List<AttemptId> racers =
                Stream.generate(() -> request("alpha", kit)).limit(4).toList();
        racers.forEach(racer -> held(racer, "installing toolchain kit 1.0"));

        ready(request("alpha"));
        publish("kit-2.0.tar.gz", Map.of("a", "1"));
        ready(request("beta", download("2.0")));
        assertThat(cache())
                .filteredOn(entry -> entry.cluster().equals("alpha"))
                .extracting(CacheList.Entry::state)
                .containsExactly("making");
        assertThat(topics.all(WorkspaceReady.class, event -> racers.contains(event.attempt())))
                .isEmpty();
        resume.countDown();

        Path tree = tree(racers.get(0));
        assertThat(racers).allSatisfy(racer -> assertThat(tree(racer)).isEqualTo(tree));
        assertThat(tree.resolve("made")).hasContent("1.0 " + tree + " " + tree);
        assertThat(ready(racers.get(0)).env()).containsOnlyKeys("KIT_PATH", "KIT_VERSION");
        assertThat(ready(racers.get(0)).mounts()).contains(tree.toString());
        eventually(() -> assertThat(log(racers.get(0))).contains("patched", "works", tree.toString()));
        assertThat(site.requests(folder + "kit-1.0")).isOne();

        long before = site.requests(folder);
        AttemptId warm = request("alpha", kit);
        assertThat(tree(warm)).isEqualTo(tree);
        assertThat(site.requests(folder)).isEqualTo(before);
        assertThat(topics.all(WorkspacePreparing.class, event -> event.attempt().equals(warm)))
                .isEmpty();
    }

    @Test
    void aRunKeepsItsVersionOnEveryClusterWhileLaterRunsGetTheNewest() {
        publishVersions("1.9");
        AttemptId first = request("alpha", download("1"));
        ready(first);
        publishVersions("1.10");

        AttemptId sibling = request(new AttemptId(first.run(), 1, 1), "beta", Trust.BRANCH, null, download("1"));

        assertThat(ready(sibling).env()).containsEntry("KIT_VERSION", "1.9");
        assertThat(ready(request("alpha", download("1"))).env()).containsEntry("KIT_VERSION", "1.10");
    }

    @Test
    void anIndexsAnswerIsRememberedOnlyForAWhile() {
        publishVersions("1.0");
        Releases briefly = new Releases(downloads, settings, Clock.systemUTC(), Duration.ofHours(1));
        Releases never = new Releases(downloads, settings, Clock.systemUTC(), Duration.ZERO);

        Release release = briefly.resolve(repository(), download("1"));
        never.resolve(repository(), download("1"));

        assertThat(briefly.known(repository(), download("1"), List.of())).contains(release);
        assertThat(never.known(repository(), download("1"), List.of())).isEmpty();
    }

    @Test
    void everyFormatArrivesWholeEvenWhereOnlyGzipIsInstalled() {
        String large = noise(100_000) + "x".repeat(20_000_000);
        List<AttemptId> attempts = new ArrayList<>();
        for (String ending : List.of(".tar", ".tgz", ".tar.xz", ".tar.zst")) {
            byte[] archive = Archives.of("a" + ending, Map.of("bin/large", large));
            site.put(folder + "kit-1" + ending, archive);
            Download kit = download("1", "kit-{version}" + ending, sha256(archive), null, null);
            attempts.addAll(List.of(request("alpha", kit), request("bare", kit)));
        }

        for (AttemptId attempt : attempts) {
            assertThat(tree(attempt).resolve("bin/large")).hasDigest("SHA-256", sha256(large.getBytes(UTF_8)));
        }
        attempts.forEach(this::end);
    }

    @Test
    void badInputNamesItsCauseAndLeavesTheCacheSound() {
        byte[] good = Archives.of("a.tar.gz", Map.of("a", noise(100_000)));
        byte[] plain = Archives.of("a.tar", Map.of("a", "1", "b", "2"));
        site.put(folder + "kit-1.tar.gz", good);
        site.put(folder + "kit-2.tar.gz", Arrays.copyOf(good, good.length / 2));
        site.put(folder + "kit-3.tar.gz", "<html>Sorry</html>");
        site.put(folder + "kit-4.tar.gz", good);
        site.cutShort(folder + "kit-4.tar.gz");
        site.put(folder + "kit-5.tar", Arrays.copyOf(plain, 3 * 512));
        site.put(folder + "kit-6.tar.xz", Arrays.copyOf(Archives.of("a.tar.xz", Map.of("a", noise(100_000))), 50_000));
        site.fail(folder + "down/", 503);
        Download down = new Download(
                "kit",
                "1",
                List.of(new Channel("main", site.url(folder + "down/"), false)),
                List.of(FILE),
                null,
                null,
                null);
        Map<AttemptId, List<String>> causes = new LinkedHashMap<>();
        causes.put(request("alpha", down), List.of("index of channel main", "503"));
        causes.put(request("alpha", download("4")), List.of("kit-4.tar.gz", "broke off"));
        causes.put(request("alpha", download("9")), List.of("no version that matches 9", "main has 4, 3, 2, 1"));
        causes.put(request("alpha", download("2")), List.of("kit-2.tar.gz", "unexpected end of file"));
        causes.put(request("alpha", download("3")), List.of("kit-3.tar.gz", "not in gzip format"));
        causes.put(request("alpha", download("5", "kit-{version}.tar", null, null, null)), List.of("cut short"));
        causes.put(
                request("bare", download("6", "kit-{version}.tar.xz", null, null, null)),
                List.of("kit-6.tar.xz", "corrupt"));
        causes.put(
                request("alpha", download("1", FILE, "0".repeat(64), null, null)),
                List.of("has the sha256 " + sha256(good)));
        causes.put(
                request("alpha", download("1", FILE, null, "echo oh no; exit 3", null)),
                List.of("post-install", "status 3", "oh no"));
        causes.put(request("alpha", download("1", FILE, null, null, "test -x bin/cc")), List.of("verify", "status 1"));

        causes.forEach((attempt, words) -> {
            assertThat(failed(attempt).reason()).contains(words);
            assertThat(failed(attempt).verdict()).isEqualTo(CellState.INFRA_ERROR);
        });
        eventually(() -> assertThat(cache()).isEmpty());

        AttemptId broken = List.copyOf(causes.keySet()).get(1);
        assertThat(failed(broken).retryable()).isTrue();
        site.mend(folder + "kit-4.tar.gz");
        assertThat(tree(request(new AttemptId(broken.run(), 0, 2), "alpha", Trust.BRANCH, null, download("4")))
                        .resolve("a"))
                .exists();
    }

    @Test
    void aFullDiskIsNamedAndTheNextRunSucceeds() throws IOException {
        publishVersions("1");
        Files.createFile(around.tools().fullDisk());
        try {
            assertThat(failed(request("bare", download("1"))).reason()).contains("bare", "disk or quota is full");
        } finally {
            Files.delete(around.tools().fullDisk());
        }
        AttemptId next = request("bare", download("1"));
        assertThat(tree(next).resolve("version")).hasContent("1");
        end(next);
    }

    @Test
    void nothingUnpacksOutsideItsFolder() {
        Path work = around.tools().alpha.home().resolve("archives-" + RunId.random());
        around.tools().alpha.asUser("""
                set -e; mkdir -p %1$s/outside; cd %1$s; echo x >file; echo mine >outside/kept; ln -s %1$s/outside link; ln file hard
                tar -Pcf kit-1.tar --transform 's,^,../../../../../../../../../../../..%1$s/outside/,' file
                tar -Pcf kit-2.tar --transform 's,^file,link/file,' link file
                tar -Pcf kit-3.tar --transform 's,^file,%1$s/outside/kept,RS' file hard
                tar -Pcf kit-4.tar --transform 's,^,%1$s/outside/,' file
                tar -Pcf kit-5.tar link
                """.formatted(work));
        List<AttemptId> attempts = Stream.of("1", "2", "3", "4", "5")
                .map(version -> {
                    site.put(folder + "kit-" + version + ".tar", work.resolve("kit-" + version + ".tar"));
                    return request("alpha", download(version, "kit-{version}.tar", null, null, null));
                })
                .toList();

        assertThat(failed(attempts.get(0)).reason()).contains("contains '..'");
        assertThat(failed(attempts.get(1)).reason()).contains("link/file");
        assertThat(failed(attempts.get(2)).reason()).contains("Cannot hard link");
        assertThat(tree(attempts.get(3))).isDirectoryRecursivelyContaining("glob:**/outside/file");
        assertThat(tree(attempts.get(4)).resolve("link")).isSymbolicLink();
        assertThat(work.resolve("outside").toFile().list()).containsExactly("kept");
    }

    @Test
    void aScriptIsBoundedInTimeAndOutput() {
        ClusterSettings alpha = Objects.requireNonNull(settings.clusters().get("alpha"));
        Tree tree = new Tree("kit", "1", alpha.root(), null);
        List<String> lines = new ArrayList<>();
        try (Trees hasty = new Trees(alpha, "test", Duration.ofSeconds(1))) {
            assertThatThrownBy(() -> hasty.run("verify", "sleep 100", tree, List.of(), lines::add))
                    .hasMessageContaining("did not end within 1 s");
        }

        shelves.of("alpha").trees().run("verify", "sleep 1000 & seq 1000000", tree, List.of(), lines::add);

        assertThat(lines).hasSizeLessThan(10_000).endsWith("1000000");
    }

    @Test
    void aPreinstalledTreeMustExistAndPassVerify() {
        AttemptId good = request(
                "alpha", new Toolchain.Preinstalled("kit", "7", "/usr", "test -x bin/env && test $KIT_VERSION = 7"));
        AttemptId wrong = request("alpha", new Toolchain.Preinstalled("kit", "7", "/usr", "ls bin/no-such-tool"));
        AttemptId absent = request("alpha", new Toolchain.Preinstalled("kit", "7", "/no/such", null));

        assertThat(tree(good)).isEqualTo(Path.of("/usr"));
        assertThat(failed(wrong).reason()).contains("verify", "no-such-tool");
        assertThat(failed(absent).reason()).contains("/no/such, is no folder on alpha");
    }

    @Test
    void theReporterHearsOfEachVersionAndOfTheCache() {
        publishVersions("1.9");
        AttemptId attempt = readied(request("alpha", download("1")));

        assertThat(topics.await(
                                ResultEvent.ToolchainsProvided.class,
                                event -> event.attempt().equals(attempt))
                        .versions())
                .isEqualTo(Map.of("kit", "1.9"));
        topics.await(
                ClusterEvent.CacheListed.class,
                cache -> cache.login().equals("alpha")
                        && cache.trees().stream()
                                .anyMatch(tree -> tree.repository().equals(repository.name())
                                        && tree.version().equals("1.9")));
    }
}
