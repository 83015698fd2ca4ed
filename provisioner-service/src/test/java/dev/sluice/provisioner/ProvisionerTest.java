package dev.sluice.provisioner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.AttemptSpec.Source;
import dev.sluice.events.CellState;
import dev.sluice.events.EventCodec;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Topic;
import dev.sluice.events.WorkspaceEvent;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.ServersResource;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(Surroundings.class)
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ProvisionerTest extends Requester {

    @Test
    void aWorkspaceHoldsTheVeryCommitAndTheControlFolderOfAnother() throws IOException {
        HostedRepository repository = repository("exact", Map.of(".sluice/ci.sh", "trusted", "a", "1"));
        String control = repository.head("main");
        String tested = repository.commit("topic", Map.of(".sluice/ci.sh", "changed", "a", "2"));
        repository.commit("topic", Map.of("a", "3"));

        WorkspaceReady ready = ready(request(spec(repository, tested, control, "alpha")));

        assertThat(inside(ready, "git rev-parse HEAD; git status --porcelain; git rev-list --count HEAD; cat a"))
                .isEqualTo(tested + "\n2\n2");
        assertThat(Path.of(ready.control(), "ci.sh")).hasContent("trusted");
        assertThat(ready.control()).doesNotStartWith(ready.path());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ownFolder(ready))))
                .isEqualTo("rwx------");
    }

    @Test
    void forkCodeHasItsOwnLoginAndCacheOrIsRefused() throws IOException {
        HostedRepository repository = repository("forked", Map.of("a", "1"));
        ready(request(spec(repository, "alpha")));

        Path tree = Path.of(ready(request(fromFork(spec(repository, "alpha")))).path());

        assertThat(Files.getOwner(tree.resolve("a")).getName()).isEqualTo(around.alpha.forkUser());
        assertThat(tree.resolve(".git/objects/info/alternates"))
                .content()
                .startsWith(around.alpha.forkRoot().toString());
        WorkspaceFailed refused = failed(request(fromFork(spec(repository, "beta"))));
        assertThat(refused.reason()).contains("takes no code from forks");
        assertThat(refused.retryable()).isFalse();
    }

    @Test
    void noTokenIsWrittenToTheClusterOrTheMirror(@TempDir Path folder) throws Exception {
        WorkspaceReady ready = ready(request(spec(repository("secret", Map.of("a", "1")), "alpha")));

        List<String> tokens = around.github.calls().stream()
                .filter(call -> call.route().endsWith("/access_tokens"))
                .map(call -> Json.read(call.response().getBytes(UTF_8), JsonNode.class)
                        .get("token")
                        .asText())
                .toList();
        assertThat(tokens).isNotEmpty();
        Files.write(folder.resolve("tokens"), tokens);
        String data = ConfigProvider.getConfig().getValue("sluice.data", String.class);
        assertThat(shell(folder, "grep -rlFf tokens " + ownFolder(ready) + " " + data + " || echo $?"))
                .isEqualTo("1");
    }

    @Test
    void modesLinksAndOddNamesArriveWhateverTheUsersGitSettings(@TempDir Path checkout) throws Exception {
        Path home = around.alpha.home();
        Files.writeString(home.resolve(".gitconfig"), "[core]\nautocrlf = true\nsymlinks = false\n");
        Files.writeString(Files.createDirectories(home.resolve(".config/git")).resolve("attributes"), "* eol=crlf\n");
        String sha = commit(checkout, """
                echo 'echo ran' > tool && chmod +x tool && ln -s tool link && ln -s /nowhere dangling
                mkdir -- '-a b' && echo odd > $'-a b/new\\nline $(x) "\\xc3\\xbc\\xff"'
                """);

        WorkspaceReady ready = ready(request(localSpec(checkout, sha)));

        Path tree = Path.of(ready.path());
        assertThat(Files.readString(tree.resolve("tool"))).isEqualTo("echo ran\n");
        assertThat(tree.resolve("link")).isSymbolicLink();
        assertThat(inside(ready, "./link")).isEqualTo("ran");
        assertThat(shell(checkout, "diff -r --no-dereference -x .git . " + tree))
                .isEmpty();
        assertThat(Path.of(ready.control())).isEmptyDirectory();
        Files.delete(home.resolve(".gitconfig"));
        Files.delete(home.resolve(".config/git/attributes"));
    }

    @Test
    void aShallowCloneAndALinkedWorktreeCanBeRun(@TempDir Path folder) throws Exception {
        Path full = Files.createDirectory(folder.resolve("full"));
        commit(full, "echo 1 > a");
        String sha = commit(full, "echo 2 > a");
        shell(folder, "git clone -q --depth 1 file://$PWD/full cut && git -C full worktree add -q --detach ../linked");

        assertThat(inside(ready(request(localSpec(folder.resolve("cut"), sha))), "git log --format=%H"))
                .isEqualTo(sha);
        assertThat(inside(ready(request(localSpec(folder.resolve("linked"), sha))), "git rev-list --count HEAD"))
                .isEqualTo("2");
    }

    @Test
    void anInterruptedTransferIsRepeatedAndThenOnlyNewObjectsTravel() {
        byte[] noise = new byte[3_000_000];
        new Random(1).nextBytes(noise);
        HostedRepository repository =
                repository("large", Map.of("noise", Base64.getEncoder().encodeToString(noise)));
        int cuts = around.wire.cuts();
        around.wire.cutOnceAfter(1_000_000);

        WorkspaceReady first = ready(request(spec(repository, "beta")));
        assertThat(around.wire.cuts()).isEqualTo(cuts + 1);
        assertThat(inside(first, "git fsck --no-progress --no-dangling && wc -c < noise"))
                .isEqualTo("4000000");

        long before = around.wire.sent();
        repository.commit("main", Map.of("small", "new"));
        WorkspaceReady second = ready(request(spec(repository, "beta")));
        assertThat(Path.of(second.path(), "small")).hasContent("new");
        assertThat(around.wire.sent() - before).isLessThan(20_000);
    }

    @Test
    void attemptsOfOneRunAskGitHubOnceAndGetTreesOfTheirOwn() {
        HostedRepository repository = repository("cells", Map.of("a", "1"));
        RunId run = RunId.random();
        List<AttemptId> attempts = IntStream.range(0, 8)
                .mapToObj(cell -> request(new AttemptId(run, cell, 1), spec(repository, "alpha")))
                .toList();

        assertThat(attempts.stream().map(attempt -> ready(attempt).path()))
                .doesNotHaveDuplicates()
                .allSatisfy(tree -> assertThat(Path.of(tree, "a")).hasContent("1"));
        assertThat(around.github.calls())
                .filteredOn(call -> call.route().equals(GIT_REFS) && call.path().contains("cells"))
                .hasSize(1);
    }

    @Test
    void aOneFileCommitAmongTwentyThousandFilesSendsLittleAndTheLogSaysSo() {
        HostedRepository repository = repository(
                "wide",
                IntStream.range(0, 20_000)
                        .boxed()
                        .collect(toMap(
                                number -> UUID.nameUUIDFromBytes(
                                                number.toString().getBytes(UTF_8))
                                        .toString(),
                                number -> "")));
        AttemptId first = ready(request(spec(repository, "beta"))).attempt();
        repository.commit("main", Map.of("small", "new"));
        long before = around.wire.sent();

        AttemptId second = ready(request(spec(repository, "beta"))).attempt();

        long sent = around.wire.sent() - before;
        assertThat(sent).isLessThan(50_000);
        assertThat(log(second)).contains("Fetched acme/wide from GitHub in ");
        assertThat(bytesInLog(second)).isBetween(200L, sent);
        assertThat(bytesInLog(first)).isGreaterThan(200_000);
        List.of(first, second).forEach(attempt -> topics.publish(new AttemptCollected(attempt)));
    }

    private long bytesInLog(AttemptId attempt) {
        return Long.parseLong(log(attempt).replaceFirst("(?s).*sent (\\d+) bytes, took \\d+ ms.*", "$1"));
    }

    @Test
    void aFullDiskIsNamedAndLeavesTheCacheSound() {
        HostedRepository repository = repository("full", Map.of("a", "1"));
        WorkspaceReady earlier = ready(request(spec(repository, "alpha")));
        Path cache = ownFolder(earlier).resolve("caches/github+acme+full.git");
        repository.commit("main", Map.of("a", "2"));
        // Every write to /dev/full fails as it does on a full disk.
        asUser("ln -sf /dev/full " + cache + "/config");

        WorkspaceFailed failed = failed(request(spec(repository, "alpha")));

        assertThat(failed.reason()).contains("Cluster alpha", ownFolder(earlier) + " is full", "No space left");
        assertThat(failed.verdict()).isEqualTo(CellState.INFRA_ERROR);
        assertThat(ownFolder(earlier).resolve("workspaces"))
                .isDirectoryNotContaining("glob:**/" + failed.attempt() + "*");
        asUser("rm " + cache + "/config");
        assertThat(inside(ready(request(spec(repository, "alpha"))), "git fsck --no-progress --no-dangling; cat a"))
                .isEqualTo("2");
    }

    @Test
    void aCacheThatWasPurgedIsFilledAgain() {
        HostedRepository repository = repository("purged", Map.of("old", "1"));
        Path cache = ownFolder(ready(request(spec(repository, "alpha")))).resolve("caches/github+acme+purged.git");

        around.alpha.asUser("find " + cache + "/objects -type f -delete");
        assertThat(Path.of(ready(request(spec(repository, "alpha"))).path(), "old"))
                .hasContent("1");

        around.alpha.asUser("rm -r " + cache);
        repository.commit("main", Map.of("new", "2"));
        assertThat(inside(ready(request(spec(repository, "alpha"))), "cat old new"))
                .isEqualTo("12");
    }

    @Test
    void aCommitWithLfsPointersIsRefusedByTheFilesName() {
        HostedRepository repository =
                repository("lfs", Map.of("data/.gitattributes", LFS_RULE, "fixture.bin", LFS_POINTER));
        ready(request(spec(repository, "alpha")));

        repository.commit("main", Map.of("data/weights.bin", LFS_POINTER));
        WorkspaceFailed failed = failed(request(spec(repository, "alpha")));
        assertThat(failed.reason()).contains("data/weights.bin", "Git LFS");
        assertThat(failed.retryable()).isFalse();
    }

    @Test
    void aServerErrorAndARevokedTokenAreOvercome() {
        HostedRepository repository = repository("flaky", Map.of("a", "1"));
        around.github.failNext(repository, GIT_REFS, new Fault.ServerError());
        ready(request(spec(repository, "alpha")));

        around.github.revokeTokens();
        repository.commit("main", Map.of("a", "2"));
        assertThat(Path.of(ready(request(spec(repository, "alpha"))).path(), "a"))
                .hasContent("2");
    }

    @Test
    void whatCannotBeHadFailsWithItsCause() {
        HostedRepository repository = repository("causes", Map.of("a", "1"));
        HostedRepository unlisted = around.github.createRepository("other/unlisted", Map.of("a", "1"));
        String absent = "1".repeat(40);
        Sha head = new Sha(repository.head("main"));
        AttemptId noCommit = request(spec(repository, absent, absent, "alpha"));
        AttemptId noCluster = request(spec(repository, "nowhere"));
        AttemptId notListed = request(spec(unlisted, "alpha"));
        AttemptId otherUrl = request(spec(
                new Repository(repository.name(), repository.installation()),
                new Source(unlisted.gitUrl(), head, head),
                "alpha"));
        WorkspaceFailed dead = failed(request(spec(repository, "dead")));

        assertThat(dead.reason()).contains("Cluster dead", "cannot reach");
        assertThat(dead.retryable()).isTrue();
        assertThat(failed(noCommit).reason()).contains("no such commit", absent);
        assertThat(failed(noCluster).reason()).contains("no cluster nowhere");
        assertThat(failed(notListed).reason()).contains("does not give other/unlisted");
        assertThat(failed(otherUrl).reason()).contains("not on the GitHub that sluice.yml names");
        assertThat(status("dead", "problem")).contains("cannot reach");
    }

    @Test
    void aChangedHostKeyFailsTheAttemptAsThatWithNoRetry() {
        WorkspaceFailed failure = failed(request(spec(repository("rekeyed", Map.of("a", "1")), "rekeyed")));
        assertThat(failure.reason())
                .contains("host key", "has changed from the one in clusters.rekeyed.ssh.known-hosts-file");
        assertThat(failure.retryable()).isFalse();
    }

    @Test
    void aStalledClusterDelaysNoOtherAndItsCancelledAttemptsLeaveNothing() {
        HostedRepository repository = repository("stalled", Map.of("a", "1"));
        Path workspaces = ownFolder(ready(request(spec(repository, "beta")))).resolve("workspaces");
        around.wire.stall();
        List<AttemptId> stuck;
        try {
            stuck = Stream.generate(() -> request(spec(repository, "beta")))
                    .limit(6)
                    .toList();
            ready(request(spec(repository, "alpha")));
            Await.until("all are recorded", () -> status("beta", "preparing").equals("6"));
            stuck.forEach(attempt -> topics.publish(new CancelRequested(attempt, "beta")));
            Await.until("all are cancelled", () -> status("beta", "preparing").equals("0"));
            stuck.forEach(attempt -> topics.publish(new AttemptCollected(attempt)));
            Await.until("all are released", () -> status("beta", "removing").equals("6"));
        } finally {
            around.wire.resume();
        }

        Await.until("all are removed", () -> status("beta", "removing").equals("0"));
        assertThat(stuck).noneMatch(attempt -> Files.exists(workspaces.resolve(attempt.toString())));
        assertThat(topics.all(WorkspaceEvent.class, event -> stuck.contains(event.attempt())))
                .isEmpty();
    }

    @Test
    void aRepeatedRequestOrACancelLeavesAReadyTreeAlone() {
        AttemptSpec spec = spec(repository("repeated", Map.of("a", "1")), "alpha");
        WorkspaceReady ready = ready(request(spec));
        inside(ready, "echo built > a");

        topics.publish(new CancelRequested(ready.attempt(), "alpha"));
        topics.publish(new AttemptRequested(ready.attempt(), spec));

        Await.until(
                "it is announced again",
                () -> topics.all(WorkspaceReady.class, ready::equals).size() >= 2);
        assertThat(Path.of(ready.path(), "a")).hasContent("built");
    }

    @Test
    void cleanUpOpensReadOnlyFoldersFollowsNoLinkAndIsFinal() {
        AttemptSpec spec = spec(repository("cleaned", Map.of("a", "1")), "alpha");
        WorkspaceReady neighbour = ready(request(spec));
        WorkspaceReady ready = ready(request(spec));
        inside(ready, """
                mkdir -p ~/outside locked/sealed/deep && echo mine > ~/outside/file && touch locked/sealed/deep/x
                ln -s ~/outside locked/out && ln ~/outside/file locked/hard && rm -r ../control && ln -s ~/outside ../control
                chmod 400 ~/outside/file && chmod 500 ~/outside && chmod 0 locked/sealed/deep locked/sealed && chmod 500 locked .
                """);
        Path workspace = Path.of(ready.path()).getParent();

        topics.publish(new AttemptCollected(ready.attempt()));
        Await.until("the workspace is gone", () -> !Files.exists(workspace));
        topics.publish(new AttemptRequested(ready.attempt(), spec));
        topics.publish(new AttemptCollected(ready.attempt()));
        awaitAllRequestsBefore(ready.attempt(), spec);

        assertThat(workspace).doesNotExist();
        assertThat(around.alpha.asUser(
                        "stat -c %a ~/outside ~/outside/file && cat ~/outside/file && chmod 700 ~/outside"))
                .isEqualTo("500\n400\nmine");
        assertThat(Path.of(neighbour.path(), "a")).exists();
    }

    @Test
    void aRequestThatComesAfterItsCancelMakesNothing() {
        AttemptSpec spec = spec(repository("late", Map.of("a", "1")), "alpha");
        AttemptId attempt = new AttemptId(RunId.random(), 0, 1);

        topics.publish(new CancelRequested(attempt, "alpha"));
        topics.publish(new AttemptRequested(attempt, spec));
        WorkspaceReady other = awaitAllRequestsBefore(attempt, spec);

        assertThat(ownFolder(other).resolve("workspaces/" + attempt)).doesNotExist();
        assertThat(topics.all(WorkspaceEvent.class, event -> event.attempt().equals(attempt)))
                .isEmpty();
    }

    /** Sends another request through the attempt's partition, and waits until nothing is left to prepare. */
    private WorkspaceReady awaitAllRequestsBefore(AttemptId attempt, AttemptSpec spec) {
        AttemptRequested marker = new AttemptRequested(new AttemptId(RunId.random(), 0, 1), spec);
        topics.publish(
                Topic.ATTEMPTS,
                attempt.toString(),
                UUID.randomUUID().toString(),
                EventCodec.typeOf(marker),
                Json.write(marker));
        WorkspaceReady ready = ready(marker.attempt());
        Await.until("none is being prepared", () -> status("alpha", "preparing").equals("0"));
        return ready;
    }
}
