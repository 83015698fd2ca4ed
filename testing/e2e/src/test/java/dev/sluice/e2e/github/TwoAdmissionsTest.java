package dev.sluice.e2e.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Ports;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second admission process beside the site's own, on the same database and Kafka. */
@OnTheSite
class TwoAdmissionsTest {
    private static final int PULL_REQUESTS = 4;

    private final Site site;

    TwoAdmissionsTest(Site site) {
        this.site = site;
    }

    @Test
    void racingWebhooksRunEachHeadOnceAndNeverTwoOfAGroupTogether(@TempDir Path folder) throws Exception {
        Path busy = site.alpha.home().resolve("group.busy");
        HostedRepository repository =
                site.github.createRepository("quick/racing", Map.of(".sluice/ci.yml", """
                on: pull_request
                concurrency: pinned
                jobs: {alone: {steps: [{run: mkdir %1$s && sleep 0.3 && rmdir %1$s}]}}
                """.formatted(busy)));
        List<HostedPullRequest> pulls = new ArrayList<>();
        List<Webhook> webhooks = new ArrayList<>();
        for (int n = 0; n < PULL_REQUESTS; n++) {
            HostedPullRequest pull = repository.openPullRequest("change-" + n, Map.of("a", "first " + n));
            webhooks.add(pull.webhook("opened"));
            pull.push(Map.of("a", "second " + n));
            webhooks.add(pull.webhook("synchronize"));
            pulls.add(pull);
        }

        int port = Ports.free(1);
        URI other = URI.create("http://" + Ports.LOOPBACK + ":" + port);
        Process twin = startTwin(port, folder);
        ExecutorService senders = Executors.newCachedThreadPool();
        try {
            Await.until("the second admission listens", () -> hasStarted(folder.resolve("log")));
            List<Callable<Integer>> deliveries = webhooks.stream()
                    .flatMap(webhook -> Stream.of(site.sluice.url(), other)
                            .<Callable<Integer>>map(
                                    server -> () -> webhook.deliverTo(server).statusCode()))
                    .toList();
            for (Future<Integer> status : senders.invokeAll(deliveries)) {
                assertThat(status.get()).isEqualTo(202);
            }
            assertThat(pulls)
                    .map(pull -> repository.awaitCompleted(pull.head(), "ci").conclusion())
                    .containsOnly("success");
            assertThat(site.runs(repository)).hasSize(PULL_REQUESTS);
        } finally {
            senders.shutdown();
            twin.destroy();
            twin.waitFor();
        }
    }

    private Process startTwin(int port, Path folder) throws IOException {
        Path first = Path.of("/proc/" + site.sluice.process("admission").pid());
        ProcessBuilder twin =
                new ProcessBuilder(Files.readString(first.resolve("cmdline")).split("\0"));
        Stream.of(Files.readString(first.resolve("environ")).split("\0"))
                .map(variable -> variable.split("=", 2))
                .forEach(variable -> twin.environment().put(variable[0], variable[1]));
        twin.environment().remove("SLUICE_INSTANCE");
        twin.environment().putAll(Map.of("QUARKUS_HTTP_PORT", String.valueOf(port), "SLUICE_DATA", folder.toString()));
        return twin.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private static boolean hasStarted(Path log) {
        try {
            return Files.readString(log).contains("Listening on");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
