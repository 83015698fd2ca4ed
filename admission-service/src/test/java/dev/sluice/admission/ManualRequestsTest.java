package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Accepted;
import dev.sluice.api.Problem;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedRepository;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
class ManualRequestsTest extends AdmissionFixture {
    private static String body(String repository, String more) {
        return "{\"repository\": \"%s\", \"pipeline\": \"gpu\"%s}".formatted(repository, more);
    }

    private RunId accepted(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(202);
        return Json.read(response.body().getBytes(UTF_8), Accepted.class).id();
    }

    private static void assertRefused(HttpResponse<String> response, int status, String cause) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains(Problem.MEDIA_TYPE);
        assertThat(response.body()).contains(cause);
    }

    @Test
    void aManualRunHasACheckOfItsOwnAndCanBeCancelled() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        RunId run = accepted(request("run", "ops", body(repository.name(), ", \"cluster\": \"beta\"")));
        assertThat(attempt(run, 0).spec().cluster()).isEqualTo("beta");

        String reference = "{\"run\": \"" + run + "\"}";
        assertRefused(request("cancel", "narrow", reference), 404, "no run");
        accepted(request("cancel", "ops", reference));
        finish(
                topics.await(
                                CancelRequested.class,
                                cancel -> cancel.attempt().run().equals(run))
                        .attempt(),
                CellState.CANCELLED);
        assertThat(end(run).reason()).isEqualTo("cancelled by ops");
        assertThat(end(run).run().check()).isEqualTo("GPU (manual)");
    }

    @Test
    void aRefusalSaysWhy() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        String plain = body(repository.name(), "");
        String fork = repository
                .openPullRequestFromFork("stranger", "work", Map.of("a", "1"))
                .head();
        assertRefused(request("run", "wrong", plain), 401, "token");
        assertRefused(request("run", "viewer", plain), 403, "role run");
        assertRefused(request("run", "narrow", plain), 403, "not among the repositories");
        assertRefused(request("run", "ops", plain.replace("gpu", "gpus")), 404, "did you mean 'gpu'");
        assertRefused(request("run", "ops", body(repository.name(), ", \"rev\": \"x\"")), 400, "unknown field rev");
        assertRefused(request("run", "ops", body(repository.name(), ", \"ref\": \"x\"")), 404, "no branch or tag");
        assertRefused(
                request("run", "ops", body(repository.name(), ", \"cluster\": \"theirs\"")), 422, "may use no cluster");
        assertRefused(
                request("run", "ops", body(repository.name(), ", \"sha\": \"" + fork + "\"")), 403, "is not on main");
        assertThat(runs(repository)).isEmpty();
    }

    @Test
    void onlyTheLocalTokenRunsARepositoryOnThisMachine(@TempDir Path folder) throws Exception {
        Path checkout = folder.resolve("my work");
        Files.writeString(Files.createDirectories(checkout.resolve(".sluice")).resolve("gpu.yml"), PIPELINE);
        try (Git git = Git.init().setDirectory(checkout.toFile()).call()) {
            git.add().addFilepattern(".").call();
            git.commit().setMessage("Start").setSign(false).call();
        }
        String body = body(checkout.toUri().toString(), "");
        assertRefused(request("run", "ops", body), 403, "file://");
        assertThat(attempt(accepted(request("run", "local", body)), 0).spec().repository())
                .isEqualTo(new Repository("local/my_work", null));
    }
}
