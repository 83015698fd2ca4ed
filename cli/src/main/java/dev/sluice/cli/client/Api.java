package dev.sluice.cli.client;

import dev.sluice.api.Accepted;
import dev.sluice.api.ArtifactList;
import dev.sluice.api.CacheList;
import dev.sluice.api.DeadLetterList;
import dev.sluice.api.Problem;
import dev.sluice.api.RunList;
import dev.sluice.api.RunReference;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.cli.Failure;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.LogChunk;
import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RequestEvent.RerunRequest;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.RunId;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** An installation's REST API. Following and cancelling a run outlast the restart of a service. */
@SuppressWarnings("ArrayRecordComponent") // Bytes are passed on, never compared.
public final class Api {
    private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(2);
    private static final int MAX_ANSWER_BYTES = 64 << 20;

    /** @param complete whether the log ends with these bytes */
    public record LogPart(byte[] bytes, boolean complete) {}

    public interface Reader {
        void read(InputStream body) throws IOException;
    }

    private record Answer(int status, byte[] body, boolean logComplete) {}

    private final URI url;
    private final String token;
    private boolean answered;

    Api(URI url, String token) {
        // The JDK would otherwise repeat a POST by itself.
        System.setProperty("sun.net.http.retryPost", "false");
        this.url = url;
        this.token = token;
    }

    public RunId start(RunRequest request) throws InterruptedException {
        return read(call("/requests/run", request), Accepted.class).id();
    }

    public void cancel(RunId run) throws InterruptedException {
        requireSuccess(call("/requests/cancel", new CancelRequest(run)));
    }

    public RunId rerun(RunId run, boolean failedOnly) throws InterruptedException {
        return read(call("/requests/rerun", new RerunRequest(run, failedOnly)), Accepted.class)
                .id();
    }

    public void approve(RunId run) throws InterruptedException {
        requireSuccess(call("/requests/approve", new RunReference(run)));
    }

    public RunList runs(Map<String, String> filters) throws InterruptedException {
        String query = filters.entrySet().stream()
                .map(filter -> filter.getKey() + "=" + URLEncoder.encode(filter.getValue(), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&", "?", ""));
        return read(call("/runs" + query, null), RunList.class);
    }

    public RunView existingRun(RunId run) throws InterruptedException {
        return run(run).orElseThrow(() -> Failure.usage("there is no run " + run));
    }

    public TestList tests(RunId run) throws InterruptedException {
        return read(call("/runs/" + run + "/tests", null), TestList.class);
    }

    public ArtifactList artifacts(RunId run) throws InterruptedException {
        return read(call("/runs/" + run + "/artifacts", null), ArtifactList.class);
    }

    public ArtifactList.Files files(AttemptId attempt) throws InterruptedException {
        return read(call(artifactsOf(attempt) + "?list", null), ArtifactList.Files.class);
    }

    /** Streams an attempt's artifacts, as a tar archive. */
    public void download(AttemptId attempt, Reader reader) throws IOException {
        HttpURLConnection http = open("GET", artifactsOf(attempt));
        try {
            if (http.getResponseCode() != 200) {
                Answer refusal = answer(http);
                throw refusal.status() < 500
                        ? Failure.usage(detail(refusal))
                        : Failure.infrastructure(url + " failed: " + detail(refusal));
            }
            BoundedInputStream body = BoundedInputStream.builder()
                    .setInputStream(http.getInputStream())
                    .get();
            reader.read(body);
            // The JDK takes a connection that breaks for the end of the body.
            body.transferTo(OutputStream.nullOutputStream());
            if (body.getCount() < http.getContentLengthLong()) {
                throw new EOFException("the download of the artifacts of " + attempt + " broke off");
            }
        } finally {
            http.disconnect();
        }
    }

    private static String artifactsOf(AttemptId attempt) {
        return "/runs/" + attempt.run() + "/artifacts/" + attempt;
    }

    public Optional<RunView> run(RunId run) throws InterruptedException {
        Answer answer = call("/runs/" + run, null);
        return answer.status() == 404 ? Optional.empty() : Optional.of(read(answer, RunView.class));
    }

    /** @param wait how long the server may hold its answer while there is nothing new */
    public LogPart log(AttemptId attempt, LogChunk.Part part, long offset, Duration wait) throws InterruptedException {
        String below = part == LogChunk.Part.JOB ? "" : "/" + part.word();
        String query = "?offset=" + offset + (wait.isZero() ? "" : "&wait=" + wait.toSeconds());
        Answer answer = call("/runs/" + attempt.run() + "/logs/" + attempt + below + query, null);
        if (answer.status() == 404) {
            return new LogPart(new byte[0], false);
        }
        requireSuccess(answer);
        return new LogPart(answer.body(), answer.logComplete());
    }

    public CacheList cache() throws InterruptedException {
        return read(call("/cache", null), CacheList.class);
    }

    public void evict(String entry) throws InterruptedException {
        requireSuccess(call("DELETE", "/cache/" + URLEncoder.encode(entry, StandardCharsets.UTF_8), null));
    }

    public DeadLetterList deadLetters(int limit) throws InterruptedException {
        return read(call("/dead-letters?limit=" + limit, null), DeadLetterList.class);
    }

    public DeadLetterList.Whole deadLetter(String id) throws InterruptedException {
        return read(call("/dead-letters/" + id, null), DeadLetterList.Whole.class);
    }

    public void replay(String id) throws InterruptedException {
        requireSuccess(call("/dead-letters/" + id + "/replay", Map.of()));
    }

    private Answer call(String path, @Nullable Object body) throws InterruptedException {
        return call(body == null ? "GET" : "POST", path, body);
    }

    private Answer call(String method, String path, @Nullable Object body) throws InterruptedException {
        // A request for a run whose answer was lost may have started one.
        boolean repeatable = !(body instanceof RunRequest || body instanceof RerunRequest);
        Instant deadline = Instant.now().plus(OUTAGE_LIMIT);
        while (true) {
            String trouble;
            try {
                Answer answer = send(method, path, body);
                answered = true;
                if (answer.status() < 500) {
                    return answer;
                }
                trouble = detail(answer);
            } catch (IOException e) {
                trouble = e.getMessage() + " (" + e.getClass().getSimpleName() + ")";
            }
            // An address that has never answered is more likely wrong than down.
            if (!repeatable || !answered || Instant.now().isAfter(deadline)) {
                throw Failure.infrastructure(url + " failed: " + trouble);
            }
            Thread.sleep(500);
        }
    }

    private Answer send(String method, String path, @Nullable Object body) throws IOException {
        HttpURLConnection http = open(method, path);
        if (body != null) {
            http.setRequestProperty("Content-Type", "application/json");
            http.setDoOutput(true);
            try (OutputStream out = http.getOutputStream()) {
                out.write(Json.write(body));
            }
        }
        return answer(http);
    }

    // HttpURLConnection, because java.net.http takes longer to load than a short run takes.
    private HttpURLConnection open(String method, String path) throws IOException {
        var http =
                (HttpURLConnection) URI.create(url + "/api/v1" + path).toURL().openConnection();
        http.setRequestMethod(method);
        http.setConnectTimeout(10_000);
        http.setReadTimeout(60_000);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setRequestProperty("Accept", "*/*");
        return http;
    }

    private static Answer answer(HttpURLConnection http) throws IOException {
        int status = http.getResponseCode();
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            byte[] bytes = in == null ? new byte[0] : in.readNBytes(MAX_ANSWER_BYTES);
            boolean whole = in == null || in.read() < 0;
            return new Answer(status, bytes, whole && "true".equals(http.getHeaderField(RunView.LOG_COMPLETE_HEADER)));
        }
    }

    private <T> T read(Answer answer, Class<T> type) {
        requireSuccess(answer);
        try {
            return Json.read(answer.body(), type);
        } catch (IllegalArgumentException e) {
            throw Failure.infrastructure(url + " does not answer as Sluice does: " + e.getMessage());
        }
    }

    private static void requireSuccess(Answer answer) {
        if (answer.status() >= 300) {
            throw Failure.usage(detail(answer));
        }
    }

    private static String detail(Answer answer) {
        try {
            return Json.read(answer.body(), Problem.class).detail();
        } catch (IllegalArgumentException e) {
            return "the server answered with status " + answer.status();
        }
    }
}
