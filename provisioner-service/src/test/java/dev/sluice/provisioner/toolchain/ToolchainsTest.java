package dev.sluice.provisioner.toolchain;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.api.CacheList;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.AttemptSpec.Source;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.RunId;
import dev.sluice.events.RunInfo;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Toolchain;
import dev.sluice.events.Toolchain.Channel;
import dev.sluice.events.Toolchain.Download;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import dev.sluice.provisioner.Surroundings;
import dev.sluice.provisioner.download.Downloads;
import dev.sluice.provisioner.download.Release;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import dev.sluice.slurm.SlurmOptions;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.specification.RequestSpecification;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The tests play admission and the scheduler. Each has a repository of its own, and so a cache of its own. */
@QuarkusTest
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(Surroundings.class)
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ToolchainsTest {
    private static final String FILE = "kit-{version}.tar.gz";

    Topics topics;
    Surroundings around;

    @Inject
    Entries entries;

    @Inject
    Runs runs;

    @Inject
    Shelves shelves;

    @Inject
    Sql sql;

    @Inject
    Settings settings;

    @Inject
    Downloads downloads;

    private DownloadSite site;
    private HostedRepository repository;
    private String folder;

    @BeforeEach
    void makeRepository() {
        site = around.tools().site;
        useRepository(RunId.random().value());
    }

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
    void aBranchMayUseTheDefaultBranchsTreeButNeverTheOtherWayRound() {
        publishVersions("1");
        Path branches = tree(request(Trust.BRANCH, download("1")));
        Path forks = tree(request(Trust.FORK, download("1")));
        Path defaults = tree(request(Trust.DEFAULT_BRANCH, download("1")));

        assertThat(List.of(branches, forks, defaults)).doesNotHaveDuplicates();
        assertThat(forks).startsWith(around.tools().alpha.forkRoot());
        assertThat(tree(request(Trust.BRANCH, download("1")))).isEqualTo(defaults);
        repository = around.github().createRepository("tools/" + RunId.random(), Map.of("a", "1"));
        assertThat(tree(request(Trust.DEFAULT_BRANCH, download("1")))).isNotEqualTo(defaults);
    }

    @Test
    void aBumpEvictsOlderVersionsOnceTheirRunsAreOverUnlessTheyAreKept() {
        publishVersions("1", "2", "3", "4");
        Download kept = new Download(
                "kit", "1", List.of(new Channel("release", site.url(folder), true)), List.of(FILE), null, null, null);
        end(readied(request(Trust.DEFAULT_BRANCH, kept)));
        AttemptId user = readied(request(Trust.DEFAULT_BRANCH, download("2")));
        finishRun(user.run());

        end(readied(request(Trust.DEFAULT_BRANCH, download("3"))));
        end(readied(request(Trust.BRANCH, download("4"))));
        eventually(() -> assertThat(leases()).containsExactly(user.run()));
        assertThat(tree(user)).exists();
        topics.publish(new AttemptCollected(user));

        eventually(() ->
                assertThat(cache()).extracting(CacheList.Entry::version).containsExactlyInAnyOrder("1", "3", "4"));
        assertThat(tree(user).getParent()).doesNotExist();
    }

    @Test
    void aFullCacheEvictsTheLeastRecentlyUsed() {
        Stream.of("1", "2", "3")
                .forEach(version -> publish("kit-" + version + ".tar.gz", Map.of("a", noise(2_000_000))));

        for (String version : List.of("3", "2", "3", "1")) {
            end(readied(request("bare", download(version))));
            eventually(() -> assertThat(leases()).isEmpty());
        }

        eventually(
                () -> assertThat(cache()).extracting(CacheList.Entry::version).containsExactlyInAnyOrder("1", "3"));
        assertThat(cache()).allSatisfy(entry -> assertThat(entry.bytes()).isBetween(2_000_000L, 2_400_000L));
    }

    @Test
    void aLeaseIsRenewedWhileAJobLivesAndOtherwiseExpires() {
        publishVersions("1");
        AttemptId alive = readied(request("alpha", download("1")));
        AttemptId silent = readied(request("alpha", download("1")));
        topics.publish(new AttemptCollected(silent));

        eventually(() -> {
            entries.change("alpha", () -> {
                sql.update(
                        "update toolchain_run set expires_at = ? where run = any(?)",
                        Instant.EPOCH,
                        List.of(alive.run(), silent.run()));
                runs.renewOrExpire();
            });
            assertThat(leases()).containsExactly(alive.run());
        });
    }

    @Test
    void aDamagedTreeIsMadeAgainElsewhereWhileItsUserKeepsTheRest() throws IOException {
        publish("kit-1.tar.gz", Map.of("a", "1", "b", "2"));
        AttemptId user = request("alpha", download("1"));
        Files.delete(tree(user).resolve("a"));

        AttemptId finder = request("alpha", download("1"));
        assertThat(tree(finder).resolve("a")).hasContent("1");
        end(finder);
        eventually(() -> assertThat(leases()).containsExactly(user.run()));
        assertThat(tree(user).resolve("b")).exists();
        end(user);
        eventually(() -> assertThat(tree(user)).doesNotExist());
    }

    @Test
    void whatACrashLeftHalfMadeIsSwept() {
        publishVersions("1");
        Shelf shelf = shelves.of("alpha");
        Making making = Making.of(
                repository(),
                download("1"),
                new Release("1", "main", site.url(folder + "kit-1.tar.gz"), "kit-1.tar.gz"));
        Entry half = entries.locked("alpha", () -> {
            Entry entry = entries.add("alpha", Trust.BRANCH, making, null);
            entries.begin(entry);
            shelf.trees().prepare(entry.id());
            return entry;
        });
        String stray = RunId.random().value();
        shelf.trees().prepare(stray);
        AttemptId waiter = request("alpha", download("1"));

        shelf.wake();
        assertThat(tree(waiter).resolve("version")).hasContent("1");
        shelf.removeStrays();

        eventually(() -> assertThat(shelf.trees().ids())
                .doesNotContain(half.id(), stray)
                .contains(cache().get(0).id()));
    }

    @Test
    void racingRunsBuildOnceAndAWaiterTakesOverFromABuilderThatDies() {
        publishVersions("1");
        Toolchain[] chain = {download("1"), mpi("test -f $MPI_PATH/lib && test -f $KIT_PATH/version", "kit")};
        List<AttemptId> cells =
                Stream.generate(() -> request("alpha", chain)).limit(3).toList();
        cells.forEach(cell -> topics.await(BuildNeeded.class, new BuildNeeded(cell, "mpi")::equals));
        AttemptId dying = readied(build(cells.get(0), chain));
        AttemptId heir = build(cells.get(1), chain);
        held(heir, "build of toolchain mpi");

        Path dirty = install(dying, "junk");
        finish(dying, CellState.CANCELLED);
        Path prefix = install(heir, "lib");
        AttemptId spare = build(cells.get(2), chain);
        held(spare, "build of toolchain mpi");
        finish(heir, CellState.PASSED);

        assertThat(prefix.toFile().list()).containsExactly("lib");
        assertThat(ready(heir).env()).containsKeys("KIT_PATH", "MPI_VERSION");
        answer(spare, WorkspaceCached.class);
        cells.forEach(cell -> assertThat(ready(cell).env()).containsEntry("MPI_PATH", prefix.toString()));
        eventually(() -> assertThat(dirty).doesNotExist());

        repository.commit("main", Map.of("other", "2"));
        AttemptId warm = readied(request("alpha", chain));
        assertThat(topics.all(BuildNeeded.class, needed -> needed.attempt().equals(warm)))
                .isEmpty();
        AttemptId trusted = request(Trust.DEFAULT_BRANCH, chain);
        topics.await(BuildNeeded.class, new BuildNeeded(trusted, "mpi")::equals);
        repository.commit("main", Map.of("build.sh", "2"));
        AttemptId changed = request("alpha", chain);
        topics.await(BuildNeeded.class, new BuildNeeded(changed, "mpi")::equals);
    }

    @Test
    void aBuildThatFailsVerifyFailsItsRunsWaiters() {
        Toolchain mpi = mpi("ls lib");
        AttemptId cell = request("alpha", mpi);
        held(cell, "build of toolchain mpi");
        AttemptId builder = build(cell, mpi);

        install(builder, "junk");
        finish(builder, CellState.PASSED);

        assertThat(failed(cell).reason()).contains("verify of toolchain mpi", "lib");
        eventually(() -> assertThat(cache()).isEmpty());
    }

    @Test
    void aTokenSeesItsOwnEntriesAndOnlyAnAdminEvictsAnUnleasedOne() {
        publishVersions("1");
        ready(request("alpha", download("1")));
        useRepository("listed");
        publishVersions("1");
        AttemptId user = readied(request("alpha", download("1")));
        String id = cache().get(0).id();

        assertThat(as(ToolchainLab.READER).get("/api/v1/cache").jsonPath().getList("entries.id"))
                .containsExactly(id);
        assertThat(as(ToolchainLab.READER).get("/api/v1/status").jsonPath().getList("cache.id"))
                .containsExactly(id);
        as(ToolchainLab.READER).delete("/api/v1/cache/" + id).then().statusCode(403);
        as(Surroundings.TOKEN).delete("/api/v1/cache/" + id).then().statusCode(409);
        as(Surroundings.TOKEN).delete("/api/v1/cache/nothing").then().statusCode(404);
        end(user);
        eventually(() -> assertThat(leases()).isEmpty());
        as(Surroundings.TOKEN).delete("/api/v1/cache/" + id).then().statusCode(204);
        eventually(() -> assertThat(tree(user)).doesNotExist());
    }

    private void useRepository(String name) {
        repository = around.github().createRepository("tools/" + name, Map.of("build.sh", "1"));
        folder = "/" + name + "/";
    }

    private Repository repository() {
        return new Repository(repository.name(), repository.installation());
    }

    private String publish(String name, Map<String, String> files) {
        site.put(folder + name, Archives.of(name, files));
        return folder + name;
    }

    private void publishVersions(String... versions) {
        Stream.of(versions).forEach(version -> publish("kit-" + version + ".tar.gz", Map.of("version", version)));
    }

    private Download download(String version) {
        return download(version, FILE, null, null, null);
    }

    private Download download(String version, String file, String sha256, String postInstall, String verify) {
        return new Download(
                "kit",
                version,
                List.of(new Channel("main", site.url(folder), false)),
                List.of(file),
                sha256,
                postInstall,
                verify);
    }

    private static Toolchain mpi(String verify, String... needs) {
        return new Toolchain.Built("mpi", "5", List.of(needs), "recipe", List.of("build.sh"), verify);
    }

    private AttemptId request(String cluster, Toolchain... toolchains) {
        return request(new AttemptId(RunId.random(), 0, 1), cluster, Trust.BRANCH, null, toolchains);
    }

    private AttemptId request(Trust trust, Toolchain... toolchains) {
        return request(new AttemptId(RunId.random(), 0, 1), "alpha", trust, null, toolchains);
    }

    private AttemptId build(AttemptId cell, Toolchain... toolchains) {
        return request(new AttemptId(cell.run(), 1, 1), "alpha", Trust.BRANCH, "mpi", toolchains);
    }

    private AttemptId request(AttemptId attempt, String cluster, Trust trust, String builds, Toolchain... toolchains) {
        Sha head = new Sha(repository.head("main"));
        topics.publish(new AttemptRequested(
                attempt,
                new AttemptSpec(
                        repository(),
                        new Source(repository.gitUrl(), head, head),
                        trust,
                        cluster,
                        SlurmOptions.NONE,
                        Work.of(List.of()),
                        List.of(),
                        new Provision(null, false, List.of(), false, List.of(toolchains), builds, List.of()))));
        return attempt;
    }

    private Path install(AttemptId builder, String file) {
        Path prefix = Path.of(ready(builder).env().get("SLUICE_PREFIX"));
        around.tools().alpha.asUser("touch " + prefix.resolve(file));
        return prefix;
    }

    private void finish(AttemptId attempt, CellState verdict) {
        topics.publish(AttemptFinished.of(attempt, verdict, null, false, Instant.now()));
        topics.publish(new AttemptCollected(attempt));
    }

    private void finishRun(RunId run) {
        RunInfo info = new RunInfo(
                run,
                repository(),
                "ci",
                "ci",
                Trigger.PUSH,
                new Sha(repository.head("main")),
                "main",
                null,
                "someone",
                Instant.now(),
                List.of(),
                false);
        topics.publish(new RunChanged(info, 1, RunState.PASSED, null, null, List.of(), List.of(), Instant.now()));
    }

    private void end(AttemptId attempt) {
        finish(attempt, CellState.PASSED);
        finishRun(attempt.run());
    }

    private void held(AttemptId attempt, String reason) {
        topics.await(
                WorkspacePreparing.class,
                event -> event.attempt().equals(attempt) && event.reason().contains(reason));
    }

    private AttemptId readied(AttemptId attempt) {
        return ready(attempt).attempt();
    }

    private Path tree(AttemptId attempt) {
        return Path.of(ready(attempt).env().get("KIT_PATH"));
    }

    private WorkspaceReady ready(AttemptId attempt) {
        return answer(attempt, WorkspaceReady.class);
    }

    private WorkspaceFailed failed(AttemptId attempt) {
        return answer(attempt, WorkspaceFailed.class);
    }

    private <E extends WorkspaceEvent> E answer(AttemptId attempt, Class<E> expected) {
        WorkspaceEvent answer = topics.await(
                WorkspaceEvent.class,
                event -> event.attempt().equals(attempt) && !(event instanceof WorkspacePreparing));
        assertThat(answer).isInstanceOf(expected);
        return expected.cast(answer);
    }

    private String log(AttemptId attempt) {
        return topics.all(LogChunk.class, chunk -> chunk.attempt().equals(attempt)).stream()
                .map(chunk -> new String(chunk.bytes(), UTF_8))
                .collect(Collectors.joining());
    }

    private List<CacheList.Entry> cache() {
        return Json.read(as(Surroundings.TOKEN).get("/api/v1/cache").asByteArray(), CacheList.class).entries().stream()
                .filter(entry -> entry.repository().equals(repository.name()))
                .toList();
    }

    private List<RunId> leases() {
        return cache().stream().flatMap(entry -> entry.leases().stream()).toList();
    }

    private static RequestSpecification as(String token) {
        return given().auth().oauth2(token);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(assertion);
    }

    private static String noise(int length) {
        byte[] bytes = new byte[length * 3 / 4];
        new Random(1).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(Making.sha256().digest(bytes));
    }
}
