package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.events.Json;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** The work that peer-buildbot gives the peer: pushes of 8 kB, to a repository of 500 files, that each run job.sh. */
final class Pushes {
    private static final int FILES = 500;
    private static final int WEBHOOK_BYTES = 8_123;

    private final StandInGitHub github;
    private final HostedRepository repository;
    private final Stamps stamps;
    private int commits;

    Pushes(StandInGitHub github, Stamps stamps, String name) {
        this.github = github;
        this.stamps = stamps;
        Map<String, String> files = files(FILES);
        files.put(
                ".sluice/ci.yml",
                "on: push\njobs: {test: {steps: [{run: './job.sh %s/$SLUICE_SHA'}]}}".formatted(stamps.folder));
        repository = github.createRepository(name, files);
    }

    static Map<String, String> files(int count) {
        Map<String, String> files = new HashMap<>();
        IntStream.range(0, count)
                .forEach(n -> files.put("src/" + n / 25 + "/" + n + ".c", ("int f" + n + "(void);\n").repeat(40)));
        return files;
    }

    /** A new commit on the default branch, followed to its final check. */
    Timing one(URI sluice, double jobSeconds) throws IOException {
        String before = repository.head(HostedRepository.DEFAULT_BRANCH);
        String commit = commit(HostedRepository.DEFAULT_BRANCH, "sleep " + jobSeconds);
        Webhook webhook =
                padded(github, repository.pushWebhook("refs/heads/" + HostedRepository.DEFAULT_BRANCH, before));
        Instant sent = send(webhook, sluice);
        Instant ended = awaitGreen(commit);
        return new Timing(
                sent, stamps.take("sbatch"), stamps.take(commit + ".first"), stamps.take(commit + ".last"), ended);
    }

    /** With jobs of one second. */
    List<Timing> inTurn(URI sluice, int count) throws IOException, InterruptedException {
        List<Timing> timings = new ArrayList<>();
        for (int run = 0; run < count; run++) {
            timings.add(one(sluice, 1));
            // The clean-up of one run is not part of the next. The peer has the same pause.
            Thread.sleep(500);
        }
        return timings;
    }

    /** Each has a branch of its own, and a job that does nothing. From the first webhook to the last final check. */
    Duration atOnce(URI sluice, int count) throws InterruptedException {
        List<String> pushed = new ArrayList<>();
        List<Callable<Instant>> deliveries = new ArrayList<>();
        for (int push = 0; push < count; push++) {
            String branch = "burst" + commits;
            pushed.add(commit(branch, ":"));
            Webhook webhook = padded(github, repository.pushWebhook("refs/heads/" + branch));
            deliveries.add(() -> send(webhook, sluice));
        }
        Instant began = Collections.min(Together.call(deliveries));
        return Duration.between(
                began,
                pushed.stream()
                        .map(this::awaitGreen)
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
    }

    private String commit(String branch, String work) {
        String job = "#!/bin/sh\ndate +%s.%N >>\"$1.first\"\n" + work + "\ndate +%s.%N >>\"$1.last\"\n";
        return repository.commit(branch, Map.of("job.sh", job, "serial", String.valueOf(++commits)));
    }

    /** With links, as GitHub's own have. */
    static Webhook padded(StandInGitHub github, Webhook push) {
        ObjectNode payload = Json.read(push.body().getBytes(UTF_8), ObjectNode.class);
        ObjectNode links = payload.withObjectProperty("repository");
        for (int size = push.body().length(); size < WEBHOOK_BYTES; ) {
            String name = "link" + size + "_url";
            String link = github.apiUrl() + "/repos/acme/rocket/link" + size + "{/id}";
            links.put(name, link);
            size += name.length() + link.length() + ",\"\":\"\"".length();
        }
        return github.webhook(push.event(), payload.toString());
    }

    private static Instant send(Webhook webhook, URI sluice) {
        Instant sent = Instant.now();
        int status = webhook.deliverTo(sluice).statusCode();
        if (status != 202) {
            throw new IllegalStateException("the webhook got " + status);
        }
        return sent;
    }

    private Instant awaitGreen(String commit) {
        return greenAt(repository.awaitCompleted(commit, "ci (push)"));
    }

    static Instant greenAt(Check check) {
        if (!"success".equals(check.conclusion())) {
            throw new IllegalStateException("the run did not pass: " + check.summary());
        }
        return check.writtenAt();
    }
}
