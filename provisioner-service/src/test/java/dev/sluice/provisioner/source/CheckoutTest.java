package dev.sluice.provisioner.source;

import static dev.sluice.kit.github.HostedRepository.submodule;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.Provision;
import dev.sluice.events.Sha;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.provisioner.Requester;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class CheckoutTest extends Requester {
    private static final String FILES = "find . -name .git -prune -o -type f -print | LC_ALL=C sort";

    @Test
    void aMergeHasBothChangesAndTheSameIdEachTime() {
        HostedRepository repository = repository("merged", Map.of("a", "1\n2\n3\n4\n5\n"));
        String head = repository.commit("topic", Map.of("a", "head\n2\n3\n4\n5\n"));
        String base = repository.commit("main", Map.of("a", "1\n2\n3\n4\nbase\n"));
        repository.annotatedTag("v1", base);
        repository.commit("main", Map.of("later", "x"));

        WorkspaceReady first = ready(request(merge(repository, head, base)));

        assertThat(inside(first, "git status --porcelain; ls; cat a; git log -1 --format=%P; git describe --abbrev=0"))
                .isEqualTo("a\nhead\n2\n3\n4\nbase\n" + base + " " + head + "\nv1");
        assertThat(inside(first, "git log -1 --format=%ct"))
                .isEqualTo(inside(first, "git log -1 --format=%ct " + base));
        assertThat(inside(ready(request(merge(repository, head, base))), "git rev-parse HEAD"))
                .isEqualTo(inside(first, "git rev-parse HEAD"));
    }

    @Test
    void aMergeFollowsAFileThatEitherSideRenamed() {
        String numbers = "1\n2\n3\n4\n5\n";
        String letters = "a\nb\nc\nd\ne\n";
        HostedRepository repository = repository("renamed", Map.of("numbers", numbers, "letters", letters));
        String head = repository.commit(
                "topic", Map.of("new/numbers", "0\n" + numbers, "letters", letters + "f\n"), Set.of("numbers"));
        String base =
                repository.commit("main", Map.of("numbers", numbers + "6\n", "alphabet", letters), Set.of("letters"));

        assertThat(inside(ready(request(merge(repository, head, base))), FILES + "; cat alphabet new/numbers | xargs"))
                .isEqualTo("./alphabet\n./new/numbers\na b c d e f 0 1 2 3 4 5 6");
    }

    @Test
    void aConflictFailsTheBuildWithFileAndLine() {
        HostedRepository repository = repository("conflict", Map.of("src/a", "1\n2\n3\n", "gone", "1"));
        String head = repository.commit("topic", Map.of("src/a", "0\n1\n2\nhead\n", "gone", "2"));
        String base = repository.commit("main", Map.of("src/a", "1\n2\nbase\n"), Set.of("gone"));

        WorkspaceFailed failed = failed(request(merge(repository, head, base)));

        assertThat(failed.verdict()).isEqualTo(CellState.BUILD_FAILED);
        assertThat(failed.retryable()).isFalse();
        assertThat(failed.reason()).contains("gone:1, src/a:4");
        assertThat(log(failed.attempt())).contains("src/a:4");
    }

    @Test
    void sparsePathsAreLiteralMustMatchAndHideLfsPointersElsewhere() {
        HostedRepository repository = repository(
                "sparse",
                Map.of(
                        "src/a",
                        "",
                        "src2/a",
                        "",
                        "doc/src/a",
                        "",
                        "doc/[a] b",
                        "",
                        "doc/a b",
                        "",
                        ".sluice/ci.sh",
                        "control",
                        ".gitattributes",
                        LFS_RULE,
                        "data/big.bin",
                        LFS_POINTER));

        WorkspaceReady ready = ready(request(checkout(repository, false, "src", "doc/[a] b")));

        assertThat(inside(ready, "git status --porcelain; " + FILES)).isEqualTo("./doc/[a] b\n./src/a");
        assertThat(Path.of(ready.control(), "ci.sh")).hasContent("control");
        assertThat(refusal(checkout(repository, false, "src", "sr"))).contains("checkout.sparse names sr,");
        assertThat(refusal(checkout(repository, false, "data"))).contains("data/big.bin in Git LFS");
    }

    @Test
    void describeSeesNewMovedAndDeletedTagsAtOneLookUpForARun() {
        HostedRepository repository = repository("tagged", Map.of("a", "1"));
        String old = repository.head("main");
        repository.annotatedTag("v1", old);
        repository.annotatedTag("side", repository.commit("side", Map.of("b", "1")));
        String head = repository.commit("main", Map.of("a", "2"));
        String describe = "git describe; git describe --tags; git tag";
        String afterV1 = "v1-1-g" + head.substring(0, 7);
        assertThat(inside(ready(request(spec(repository, "alpha"))), describe))
                .isEqualTo(afterV1 + "\n" + afterV1 + "\nv1");

        repository.setRef("refs/tags/light", head);
        int before = lookUps("tagged");
        assertThat(inside(ready(request(spec(repository, "alpha"))), describe))
                .isEqualTo(afterV1 + "\nlight\nlight\nv1");
        assertThat(lookUps("tagged")).isEqualTo(before + 1);

        repository.annotatedTag("v1", head);
        repository.deleteRef("refs/tags/light");
        assertThat(inside(ready(request(spec(repository, "alpha"))), describe)).isEqualTo("v1\nv1\nv1");
        assertThat(inside(ready(request(spec(repository, old, old, "alpha"))), "git tag"))
                .isEmpty();
        assertThat(inside(ready(request(spec(repository, "alpha"))), "git tag")).isEqualTo("v1");
    }

    @Test
    void nestedSubmodulesArriveByEveryKindOfUrlAndNoTokenWithThem() {
        HostedRepository leaf = published("open/leaf", Map.of("include/l", "leaf", "other", ""));
        leaf.annotatedTag("v7", leaf.head("main"));
        HostedRepository middle = published("open/middle", holding("deep/leaf", "../leaf.git", leaf));
        HostedRepository granted = around.github().createRepository("vault/granted", Map.of("g", "granted"));
        HostedRepository app = around.github().createRepository("reader/app", Map.of("own", "own"));
        app.commit(
                "main",
                Map.of(
                        ".gitmodules",
                        declare("third party/middle", middle.gitUrl().toString())
                                + declare("vault", "git@" + app.gitUrl().getHost() + ":vault/granted.git")
                                + declare("self", "./")
                                + declare("unused", "https://example.org/a/b") + "update = none\n",
                        "third party/middle",
                        submodule(middle.head("main")),
                        "vault",
                        submodule(granted.head("main")),
                        "unused",
                        submodule(granted.head("main")),
                        "self",
                        submodule(app.head("main"))));
        leaf.commit("main", Map.of("include/l", "too new"));

        WorkspaceReady ready = ready(request(checkout(app, true)));

        assertThat(inside(ready, """
                git status --porcelain; cat vault/g self/own; git submodule status --recursive | grep -c '^ '
                cd 'third party/middle/deep/leaf'; cat include/l; git describe
                """)).isEqualTo("grantedown4\nleafv7");
        assertThat(ready.mounts())
                .hasSize(4)
                .allSatisfy(folder -> assertThat(Path.of(folder)).isDirectory());
        List<Call> grants = around.github().calls().stream()
                .filter(call -> call.route().endsWith("/access_tokens"))
                .toList();
        assertThat(grants).noneMatch(call -> call.response().contains("open/"));
        String tokens = grants.stream()
                .map(call -> " -e "
                        + Json.read(call.response().getBytes(UTF_8), JsonNode.class)
                                .get("token")
                                .asText())
                .collect(joining());
        assertThat(inside(ready, "grep -rlF" + tokens + " . " + ownFolder(ready) + "/caches || echo $?"))
                .isEqualTo("1");

        assertThat(inside(ready(request(checkout(app, true, "third party/middle/deep/leaf/include"))), FILES))
                .isEqualTo("./third party/middle/deep/leaf/include/l");
        assertThat(Path.of(ready(request(checkout(app, false))).path(), "vault"))
                .isEmptyDirectory();
        assertThat(refusal(fromFork(checkout(app, true)))).contains("Submodule vault", "vault/granted", "is private");
    }

    @Test
    void aSubmoduleIsRefusedOnceItIsPrivateOrIfItIsElsewhere() {
        HostedRepository library = published("acme/once-public", Map.of("a", "1"));
        HostedRepository app = repository("prying", holding("lib", "../once-public", library));
        ready(request(fromFork(checkout(app, true))));
        ready(request(checkout(app, true)));

        library.setPublic(false);
        assertThat(refusal(checkout(app, true))).contains("Submodule lib", "acme/once-public", "reads");
        app.commit("main", holding("lib", "https://example.org/acme/once-public", library));
        assertThat(refusal(checkout(app, true))).contains("Submodule lib", "is on example.org");
        app.commit("main", Map.of(".gitmodules", ""));
        assertThat(refusal(checkout(app, true))).contains("Submodule lib has no url");
    }

    @Test
    void lfsInASubmoduleIsRefused() {
        HostedRepository library = published("open/weights", Map.of(".gitattributes", LFS_RULE, "w.bin", LFS_POINTER));

        assertThat(refusal(checkout(repository("model", holding("lib", "../../open/weights", library)), true)))
                .contains("lib/w.bin in Git LFS");
    }

    @Test
    void submodulesAreBoundedInDepthAndNumber() {
        HostedRepository repository = repository("bounded", Map.of("a", "1"));
        String plain = repository.head("main");
        Map<String, String> many = new HashMap<>();
        for (int number = 0; number <= 100; number++) {
            many.put("s" + number, submodule(plain));
            many.merge(".gitmodules", declare("s" + number, "./"), String::concat);
        }
        String wide = repository.commit("wide", many);
        for (int depth = 0; depth <= 5; depth++) {
            repository.commit("main", holding("in", "./", repository));
        }

        assertThat(refusal(checkout(repository, true))).contains("in/in/in/in/in/in: ", "limit of 5");
        repository.setRef("refs/heads/main", wide);
        assertThat(refusal(checkout(repository, true))).contains("limit of 100 submodules");
    }

    @Test
    void aLocalCheckoutGivesItsOwnSubmodulesAndTags(@TempDir Path folder) throws Exception {
        commit(Files.createDirectory(folder.resolve("lib")), "echo library > a");
        Path app = Files.createDirectory(folder.resolve("app"));
        String sha = commit(app, "git -c protocol.file.allow=always submodule -q add ../lib lib");
        shell(app, "git tag -am Release v2");
        AttemptSpec spec =
                with(localSpec(app, sha), new Provision(null, true, List.of(), false, List.of(), null, List.of()));

        assertThat(inside(ready(request(spec)), "cat lib/a; git describe")).isEqualTo("library\nv2");
        shell(app, "git submodule -q deinit lib");
        assertThat(refusal(spec)).contains("Submodule lib", "git submodule update --init");
    }

    private String refusal(AttemptSpec spec) {
        WorkspaceFailed failed = failed(request(spec));
        assertThat(failed.retryable()).as(failed.reason()).isFalse();
        return failed.reason();
    }

    private int lookUps(String repository) {
        return around.github().calls().stream()
                .filter(call -> call.route().equals(GIT_REFS) && call.path().contains(repository))
                .toList()
                .size();
    }

    private HostedRepository published(String name, Map<String, String> files) {
        HostedRepository repository = around.github().createRepository(name, files);
        repository.setPublic(true);
        return repository;
    }

    private static Map<String, String> holding(String path, String url, HostedRepository inner) {
        return Map.of(".gitmodules", declare(path, url), path, submodule(inner.head("main")));
    }

    private static String declare(String path, String url) {
        return "[submodule \"" + path + "\"]\r\n\tpath = " + path + "\r\n\turl = " + url + "\r\n";
    }

    private static AttemptSpec checkout(HostedRepository repository, boolean submodules, String... sparse) {
        return with(
                spec(repository, "alpha"),
                new Provision(null, submodules, List.of(sparse), false, List.of(), null, List.of()));
    }

    private static AttemptSpec merge(HostedRepository repository, String head, String base) {
        return with(
                spec(repository, head, head, "alpha"),
                new Provision(new Sha(base), false, List.of(), false, List.of(), null, List.of()));
    }
}
