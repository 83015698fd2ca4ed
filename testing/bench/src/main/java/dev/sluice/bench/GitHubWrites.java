package dev.sluice.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a large run on a pull request costs of the installation's rate limit. */
final class GitHubWrites {
    private static final int JOBS = 5;
    private static final int CELLS_OF_EACH = 20;
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private GitHubWrites() {}

    static void measure(Reported site) throws InterruptedException {
        String matrix = IntStream.range(0, CELLS_OF_EACH).boxed().toList().toString();
        HostedRepository repository = site.repository(
                "acme/wide",
                "build: {steps: [{kind: build, run: sleep 1}]}\n"
                        + IntStream.range(0, JOBS)
                                .mapToObj(job ->
                                        "test%s: {needs: [build], matrix: {n: %s}, steps: [{run: 'sleep $((RANDOM %% 4))'}]}\n"
                                                .formatted(job, matrix))
                                .collect(Collectors.joining()));
        HostedPullRequest pr = repository.openPullRequest("change", Map.of("change", "first"));
        Instant start = Instant.now();
        pr.webhook("opened").deliverTo(site.sluice().url());
        Check check = repository.awaitCompleted(pr.head(), "ci");
        RunId run = new RunId(check.externalId().substring(0, 12));
        site.awaitCollected(run, RunState.PASSED);
        Thread.sleep(SETTLING.toMillis());
        Await.until(
                "GitHub has heard all",
                () -> site.read("/api/v1/status", JsonNode.class)
                        .required("reportsDue")
                        .asLong(),
                due -> due == 0);

        List<Call> writes = site.rig().github.calls().stream()
                .filter(call -> call.isWrite() && call.path().contains("/" + repository.name() + "/"))
                .toList();
        Figures.print(
                "GitHub writes for " + site.view(run).cells().size() + " cells on a pull request", writes.size(), "");
        Figures.print(
                "  of those, for the comment",
                writes.stream()
                        .filter(call -> call.route().contains("/comments"))
                        .count(),
                "");
        Figures.print("  that run took", Duration.between(start, check.writtenAt()));
    }
}
