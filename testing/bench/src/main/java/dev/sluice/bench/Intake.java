package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.stack.RunningSluice;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** How fast signed pushes are stored, over connections that are kept alive. */
record Intake(double perSecond, Samples waits) {
    private static final int WEBHOOKS = 2_000;
    private static final int CONNECTIONS = 16;

    /** @param repository one that has no pipeline for pushes, or that is not served */
    static Intake measure(StandInGitHub github, HostedRepository repository, RunningSluice sluice)
            throws IOException, InterruptedException {
        String body = Pushes.padded(github, repository.pushWebhook("refs/heads/" + HostedRepository.DEFAULT_BRANCH))
                .body();
        List<Callable<List<Duration>>> clients = new ArrayList<>();
        for (int client = 0; client < CONNECTIONS; client++) {
            List<byte[]> requests = Stream.generate(() -> request(github.webhook("push", body)))
                    .limit(WEBHOOKS / CONNECTIONS)
                    .toList();
            clients.add(() -> send(requests, sluice.url()));
        }
        long before = stored(sluice);
        long start = System.nanoTime();
        List<Duration> waits =
                Together.call(clients).stream().flatMap(List::stream).toList();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (stored(sluice) - before != WEBHOOKS) {
            throw new IllegalStateException("not every webhook was stored");
        }
        return new Intake(WEBHOOKS / seconds, Samples.of(waits, wait -> wait));
    }

    private static byte[] request(Webhook webhook) {
        return String.join(
                        "\r\n",
                        "POST /webhooks/github HTTP/1.1",
                        "Host: sluice",
                        "Content-Type: application/json",
                        "Content-Length: " + webhook.body().getBytes(UTF_8).length,
                        "X-GitHub-Event: " + webhook.event(),
                        "X-GitHub-Delivery: " + webhook.id(),
                        "X-Hub-Signature-256: " + webhook.signature(),
                        "",
                        webhook.body())
                .getBytes(UTF_8);
    }

    /** On a bare socket, since Java's HTTP client would take as much of the machine as the server does. */
    private static List<Duration> send(List<byte[]> requests, URI sluice) throws IOException {
        try (Socket socket = new Socket(sluice.getHost(), sluice.getPort())) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(60_000);
            BufferedReader answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            List<Duration> waits = new ArrayList<>();
            for (byte[] request : requests) {
                long sent = System.nanoTime();
                socket.getOutputStream().write(request);
                List<String> head =
                        answers.lines().takeWhile(line -> !line.isEmpty()).toList();
                if (head.isEmpty() || !head.get(0).startsWith("HTTP/1.1 202")) {
                    throw new IllegalStateException("a webhook got " + head);
                }
                waits.add(Duration.ofNanos(System.nanoTime() - sent));
            }
            return waits;
        }
    }

    private static long stored(RunningSluice sluice) {
        return Rig.count(sluice, "admission", "deliveries");
    }
}
