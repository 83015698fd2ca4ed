package dev.sluice.scheduler;

import static dev.sluice.events.StepKind.TEST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunId;
import dev.sluice.events.Step;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.ServersResource;
import dev.sluice.kit.stack.Topics;
import dev.sluice.messaging.Installation;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import jakarta.inject.Inject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The service between real Kafka, PostgreSQL, sshd and Slurm. The test plays admission and the provisioner. Each
 * subclass repeats the two annotations that are not inherited, QuarkusTest and EnabledIf, and all share one start.
 */
@QuarkusTestResource(ServersResource.class)
@QuarkusTestResource(LabResource.class)
abstract class SchedulerFixture {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final String UNTIL_GO = "echo waiting; for _ in {1..1200}; do [[ -e go ]] && break; sleep 0.1; done; ";

    Topics topics;
    StandInReporter reporter;

    @Inject
    Installation installation;

    @TestHTTPResource("/api/v1/status")
    URI status;

    final LabCluster lab = SlurmLab.get().beta();

    AttemptId start(String cluster, Trust trust, Map<SbatchOption, String> options, Work work) {
        AttemptId id = newAttempt();
        topics.publish(new AttemptRequested(id, Specs.of(cluster, trust, new SlurmOptions(options), work)));
        topics.publish(ready(id));
        return id;
    }

    static Step test(String script) {
        return Step.of("Test", TEST, script);
    }

    AttemptId newAttempt() {
        AttemptId id = new AttemptId(RunId.random(), 0, 1);
        lab.asAdmin("install", "-d", "-o", lab.user(), workspace(id).toString());
        return id;
    }

    AttemptId start(String cluster, Map<SbatchOption, String> options, Step... steps) {
        AttemptId id = newAttempt();
        for (int repeat = 0; repeat < 2; repeat++) {
            topics.publish(request(id, cluster, options, Duration.ofMinutes(10), steps));
            topics.publish(ready(id));
        }
        return id;
    }

    static AttemptRequested request(
            AttemptId id, String cluster, Map<SbatchOption, String> options, Duration limit, Step... steps) {
        return new AttemptRequested(
                id, Specs.of(cluster, new SlurmOptions(options), limit, Map.of("TITLE", "$(id) 'é'"), List.of(steps)));
    }

    WorkspaceReady ready(AttemptId id) {
        return new WorkspaceReady(id, workspace(id).toString(), workspace(id) + "/.sluice", Map.of(), List.of());
    }

    Path workspace(AttemptId id) {
        return lab.home().resolve("work " + id);
    }

    Path folders() {
        return lab.root().resolve("attempts-" + installation.id());
    }

    String name(AttemptId id) {
        return "sluice-" + installation.id() + "-" + id;
    }

    void go(AttemptId id) {
        lab.asAdmin("touch", workspace(id) + "/go");
    }

    <E extends ResultEvent> E event(Class<E> type, AttemptId id) {
        return topics.await(type, event -> event.attempt().equals(id));
    }

    List<ResultEvent> results(AttemptId id) {
        return topics.all(ResultEvent.class, event -> event.attempt().equals(id));
    }

    /** Every attempt ends with one verdict, a last chunk of log, and being collected. */
    AttemptFinished ending(AttemptId id) {
        event(AttemptCollected.class, id);
        topics.await(LogChunk.class, chunk -> chunk.attempt().equals(id) && chunk.last());
        assertThat(results(id)).filteredOn(AttemptFinished.class::isInstance).hasSize(1);
        return event(AttemptFinished.class, id);
    }

    void awaitLog(AttemptId id, String text) {
        topics.await(
                LogChunk.class, chunk -> chunk.attempt().equals(id) && new String(chunk.bytes(), UTF_8).contains(text));
    }

    String log(AttemptId id) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        for (LogChunk chunk :
                topics.all(LogChunk.class, chunk -> chunk.attempt().equals(id))) {
            assertThat(chunk.offset()).isEqualTo(log.size());
            log.writeBytes(chunk.bytes());
        }
        return log.toString(UTF_8);
    }

    JsonNode clusterStatus(String name) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(status)
                .header("Authorization", "Bearer " + LabResource.TOKEN)
                .build();
        String body = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
        return Json.MAPPER
                .readTree(body)
                .path("clusters")
                .valueStream()
                .filter(cluster -> cluster.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(body));
    }
}
