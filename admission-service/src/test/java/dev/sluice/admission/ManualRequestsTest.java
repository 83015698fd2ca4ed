package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.CellState;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RequestAnswered;
import dev.sluice.events.RunId;
import dev.sluice.events.Topic;
import dev.sluice.kit.github.HostedRepository;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
class ManualRequestsTest extends AdmissionFixture {
    @Test
    void aManualRunHasACheckOfItsOwnAndCanBeCancelled() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        RunId run = accepted(request("run", "ops", body(repository.name(), ", \"cluster\": \"beta\"")));
        assertThat(attempt(run, 0).spec().cluster()).isEqualTo("beta");

        String reference = reference(run);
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
        assertRefused(request("run", "wrong", plain), 401, "token");
        assertRefused(request("run", "viewer", plain), 403, "role run");
        assertRefused(request("run", "narrow", plain), 403, "not for that repository");
        assertRefused(request("run", "ops", plain.replace("gpu", "gpus")), 404, "did you mean 'gpu'");
        assertRefused(request("run", "ops", body(repository.name(), ", \"rev\": \"x\"")), 400, "unknown field rev");
        assertRefused(request("run", "ops", body(repository.name(), ", \"ref\": \"x\"")), 404, "no branch or tag");
        assertRefused(
                request("run", "ops", body(repository.name(), ", \"cluster\": \"theirs\"")), 422, "may use no cluster");
        assertRefused(
                request("run", "ops", body(repository.name(), ", 'sha': '" + "f".repeat(40) + "'")),
                404,
                "Is it pushed?");
        assertRefused(request("run", "ops", body(repository.name(), ", 'jobs': 'tset'")), 422, "tset");
        assertRefused(request("run", "ops", body(repository.name(), ", 'inputs': {'nope': '1'}")), 422, "nope");
        assertRefused(request("run", "ops", body("other/rocket", "")), 403, "not among the repositories");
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

    @Test
    void oneIdempotencyKeyMakesOneRunHoweverManyRace() {
        HostedRepository repository = repository(PIPELINE);
        Function<String, HttpResponse<String>> send = more -> {
            try {
                return request("run", "ops", body(repository.name(), more), "Idempotency-Key", repository.name());
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        assertThat(Stream.of("", "", " ", "")
                        .parallel()
                        .map(send)
                        .map(AdmissionFixture::accepted)
                        .collect(toSet()))
                .containsExactly(newest(repository));
        assertRefused(send.apply(", 'ref': 'main'"), 422, "another request");
        assertThat(runs(repository)).hasSize(1);
    }

    @Test
    void aReRunOfFailedCellsKeepsThoseThatPassedWithTheirOutputs() throws Exception {
        HostedRepository repository = repository("""
                on: {manual: }
                inputs: {size: {default: small}}
                jobs:
                  build: {steps: [{run: make}]}
                  test: {needs: build, env: {LIB: "${{ needs.build.outputs.lib }}"}, steps: [{run: ./test}]}
                  other: {steps: [{run: ./other}]}
                """);
        RunId first = accepted(
                request("run", "ops", body(repository.name(), ", 'inputs': {'size': 'large'}, 'jobs': 'test'")));
        String failed = reference(first).replace("}", ", \"failed\": true}");
        assertRefused(request("rerun", "ops", failed), 409, "has not ended");
        topics.publish(new AttemptFinished(
                attempt(first, 0).attempt(),
                CellState.PASSED,
                null,
                false,
                null,
                Map.of("lib", "x.so"),
                null,
                Instant.now(),
                null,
                null));
        finish(attempt(first, 1).attempt(), CellState.FAILED);
        end(first);

        RunId second = accepted(request("rerun", "ops", failed));
        assertThat(attempt(second, 1).spec().work().env())
                .containsEntry("LIB", "x.so")
                .containsEntry("INPUT_SIZE", "large");
        finish(attempt(second, 1).attempt(), CellState.PASSED);
        end(second);
        assertThat(states(repository)).containsExactly("gpu (manual) failed", "gpu (manual) passed");
        assertThat(topics.all(AttemptRequested.class, it -> it.attempt().run().equals(second)))
                .hasSize(1);
    }

    @Test
    void aRequestOnKafkaIsAnsweredThereAndNeedsTheOperatorsLeave() {
        HostedRepository open =
                github.createRepository("strict/" + RunId.random(), Map.of(".sluice/gpu.yml", PIPELINE));
        RequestAnswered started = ask("run", body(open.name(), ""));
        assertThat(started.run()).isEqualTo(newest(open));
        assertThat(ask("cancel", reference(started.run())).run()).isEqualTo(started.run());
        assertThat(states(open)).containsExactly("GPU (manual) stopping");
        assertThat(ask("run", body(repository(PIPELINE).name(), "")).refusal()).contains("kafka-requests");
        assertThat(ask("run", body(open.name(), ", 'input': {}")).refusal()).contains("unknown field input");
        assertThat(ask("run", body("file:///srv/git", "")).refusal()).contains("file://");
    }

    private RequestAnswered ask(String verb, String json) {
        String id = UUID.randomUUID().toString();
        topics.publish(Topic.REQUESTS, "key", id, "dev.sluice.request." + verb, json.getBytes(UTF_8));
        return topics.await(RequestAnswered.class, answer -> answer.request().equals(id));
    }
}
