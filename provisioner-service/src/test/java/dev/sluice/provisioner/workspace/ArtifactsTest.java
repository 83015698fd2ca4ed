package dev.sluice.provisioner.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Problem;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Json;
import dev.sluice.events.Provision;
import dev.sluice.events.RunId;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.stack.Await;
import dev.sluice.provisioner.Requester;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class ArtifactsTest extends Requester {
    private final AttemptId source = new AttemptId(RunId.random(), 0, 1);
    private final String path = "/internal/attempts/" + source + "/artifacts";

    @TempDir
    Path folder;

    private byte[] tar(String script) throws Exception {
        shell(folder, "mkdir made; cd made; " + script + "; tar -cf ../made.tar --no-recursion $(find * ! -type d)");
        return Files.readAllBytes(folder.resolve("made.tar"));
    }

    private AttemptSpec downloading(AttemptSpec spec, boolean shared, boolean required) {
        return with(
                spec,
                new Provision(
                        null,
                        false,
                        List.of(),
                        shared,
                        List.of(),
                        null,
                        List.of(new Provision.Download(source, "build", required))));
    }

    private AttemptSpec plain() {
        return spec(repository(source.run().value(), Map.of("src/a.c", "1", "config", "old")), "alpha");
    }

    @Test
    void artifactsJoinTheCheckoutWithTheirModesAndLinks() throws Exception {
        around.reporter()
                .put(
                        path,
                        tar(
                                "mkdir src lib; echo 2 >src/a.o; echo new >config; echo 'echo ran' >lib/x.1; chmod +x lib/x.1; ln -s x.1 lib/x"));

        WorkspaceReady ready = ready(request(downloading(plain(), false, true)));

        assertThat(inside(ready, "ls src; cat config; lib/x; ls ../downloads"))
                .isEqualTo("a.c\na.o\nnew\nran\n" + source);
    }

    @Test
    void aLinkInTheCheckoutLeadsNoArtifactOutOfIt() throws Exception {
        String outside = asUser("mktemp -d");
        Path checkout = Files.createDirectory(folder.resolve("checkout"));
        String sha = commit(checkout, "ln -s " + outside + " out; ln -s " + outside + "/file file");
        around.reporter().put(path, tar("mkdir out; echo 1 >out/a; echo 2 >file"));

        WorkspaceReady ready = ready(request(downloading(localSpec(checkout, sha), false, true)));

        assertThat(inside(ready, "cat out/a file; rmdir " + outside)).isEqualTo("1\n2");
    }

    @Test
    void aSharedTreeGetsThemOnce() throws Exception {
        around.reporter().put(path, tar("echo 1 >built"));
        AttemptSpec spec = downloading(plain(), true, true);
        RunId run = RunId.random();

        List<AttemptId> attempts = IntStream.range(0, 3)
                .mapToObj(cell -> request(new AttemptId(run, cell, 1), spec))
                .toList();

        assertThat(attempts).map(attempt -> inside(ready(attempt), "cat built")).containsOnly("1");
        assertThat(around.reporter().requests(path)).isOne();
    }

    @Test
    void anArchiveThatIsCutBetweenTwoFilesIsNeverUsed() throws Exception {
        byte[] whole = tar("echo 1 >a; echo 2 >b");
        around.reporter().put(path, Arrays.copyOf(whole, 1024));
        AttemptId attempt = request(downloading(plain(), false, true));
        Await.until("it is tried again", () -> around.reporter().requests(path) > 1);
        around.reporter().put(path, whole);

        assertThat(inside(ready(attempt), "cat a b")).isEqualTo("1\n2");
    }

    @Test
    void missingArtifactsFailTheAttemptOnlyIfTheirCellPassed() {
        around.reporter().handle(path, exchange -> {
            byte[] problem = Json.write(new Problem("Not Found", 404, "There are none."));
            exchange.getResponseHeaders().set("Content-Type", Problem.MEDIA_TYPE);
            exchange.sendResponseHeaders(404, problem.length);
            exchange.getResponseBody().write(problem);
            exchange.close();
        });
        AttemptSpec spec = plain();

        WorkspaceFailed failed = failed(request(downloading(spec, false, true)));

        assertThat(failed.reason()).contains("artifacts of build", "There are none.");
        assertThat(failed.retryable()).isFalse();
        assertThat(log(ready(request(downloading(spec, false, false))).attempt()))
                .contains("There are none.");
    }
}
