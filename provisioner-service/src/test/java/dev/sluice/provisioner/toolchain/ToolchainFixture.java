package dev.sluice.provisioner.toolchain;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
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
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import dev.sluice.messaging.Sql;
import dev.sluice.provisioner.Surroundings;
import dev.sluice.provisioner.download.Archive;
import dev.sluice.provisioner.download.Downloads;
import dev.sluice.settings.Settings;
import dev.sluice.slurm.SlurmOptions;
import io.quarkus.test.common.QuarkusTestResource;
import io.restassured.specification.RequestSpecification;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;

/** The tests play admission and the scheduler. Each has a repository of its own, and so a cache of its own. */
/** A repository, a site with its archives, and ways to play admission and the scheduler. */
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(Surroundings.class)
abstract class ToolchainFixture {
    static final String FILE = "kit-{version}.tar.gz";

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

    DownloadSite site;
    HostedRepository repository;
    String folder;

    @BeforeEach
    void makeRepository() {
        site = around.tools().site;
        useRepository(RunId.random().value());
    }

    void useRepository(String name) {
        repository = around.github().createRepository("tools/" + name, Map.of("build.sh", "1"));
        folder = "/" + name + "/";
    }

    Repository repository() {
        return new Repository(repository.name(), repository.installation());
    }

    String publish(String name, Map<String, String> files) {
        site.put(folder + name, Archives.of(name, files));
        return folder + name;
    }

    void publishVersions(String... versions) {
        Stream.of(versions).forEach(version -> publish("kit-" + version + ".tar.gz", Map.of("version", version)));
    }

    Download download(String version) {
        return download(version, FILE, null, null, null);
    }

    Download download(String version, String file, String sha256, String postInstall, String verify) {
        return new Download(
                "kit",
                version,
                List.of(new Channel("main", site.url(folder), false)),
                List.of(file),
                sha256,
                postInstall,
                verify);
    }

    static Toolchain mpi(String verify, String... needs) {
        return new Toolchain.Built("mpi", "5", List.of(needs), "recipe", List.of("build.sh"), verify);
    }

    AttemptId request(String cluster, Toolchain... toolchains) {
        return request(new AttemptId(RunId.random(), 0, 1), cluster, Trust.BRANCH, null, toolchains);
    }

    AttemptId request(Trust trust, Toolchain... toolchains) {
        return request(new AttemptId(RunId.random(), 0, 1), "alpha", trust, null, toolchains);
    }

    AttemptId build(AttemptId cell, Toolchain... toolchains) {
        return request(new AttemptId(cell.run(), 1, 1), "alpha", Trust.BRANCH, "mpi", toolchains);
    }

    AttemptId request(AttemptId attempt, String cluster, Trust trust, String builds, Toolchain... toolchains) {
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

    Path install(AttemptId builder, String file) {
        Path prefix = Path.of(ready(builder).env().get("SLUICE_PREFIX"));
        around.tools().alpha.asUser("touch " + prefix.resolve(file));
        return prefix;
    }

    void finish(AttemptId attempt, CellState verdict) {
        topics.publish(AttemptFinished.of(attempt, verdict, null, false, Instant.now()));
        topics.publish(new AttemptCollected(attempt));
    }

    void finishRun(RunId run) {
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

    void end(AttemptId attempt) {
        finish(attempt, CellState.PASSED);
        finishRun(attempt.run());
    }

    void held(AttemptId attempt, String reason) {
        topics.await(
                WorkspacePreparing.class,
                event -> event.attempt().equals(attempt) && event.reason().contains(reason));
    }

    AttemptId readied(AttemptId attempt) {
        return ready(attempt).attempt();
    }

    Path tree(AttemptId attempt) {
        return Path.of(ready(attempt).env().get("KIT_PATH"));
    }

    WorkspaceReady ready(AttemptId attempt) {
        return answer(attempt, WorkspaceReady.class);
    }

    WorkspaceFailed failed(AttemptId attempt) {
        return answer(attempt, WorkspaceFailed.class);
    }

    <E extends WorkspaceEvent> E answer(AttemptId attempt, Class<E> expected) {
        WorkspaceEvent answer = topics.await(
                WorkspaceEvent.class,
                event -> event.attempt().equals(attempt) && !(event instanceof WorkspacePreparing));
        assertThat(answer).isInstanceOf(expected);
        return expected.cast(answer);
    }

    String log(AttemptId attempt) {
        return topics.all(LogChunk.class, chunk -> chunk.attempt().equals(attempt)).stream()
                .map(chunk -> new String(chunk.bytes(), UTF_8))
                .collect(Collectors.joining());
    }

    List<CacheList.Entry> cache() {
        return Json.read(as(Surroundings.TOKEN).get("/api/v1/cache").asByteArray(), CacheList.class).entries().stream()
                .filter(entry -> entry.repository().equals(repository.name()))
                .toList();
    }

    List<RunId> leases() {
        return cache().stream().flatMap(entry -> entry.leases().stream()).toList();
    }

    static RequestSpecification as(String token) {
        return given().auth().oauth2(token);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(assertion);
    }

    static String noise(int length) {
        byte[] bytes = new byte[length * 3 / 4];
        new Random(1).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(Archive.sha256().digest(bytes));
    }
}
