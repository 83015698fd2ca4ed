package dev.sluice.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.Problem;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.settings.InvalidSettings;
import jakarta.inject.Singleton;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Streams an attempt's files to the reporter and back, since they are too large for Kafka. An {@link IOException} is
 * worth another try; a {@link Refusal} is not.
 */
@Singleton
public final class ReporterClient {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final Duration CONNECTING = Duration.ofSeconds(10);

    private final Optional<URI> reporter;
    private final ServiceToken token;
    private final Duration silence;

    /** If it throws, the reporter keeps nothing of the upload. */
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    ReporterClient(
            @ConfigProperty(name = "sluice.reporter-url") Optional<URI> reporter,
            @ConfigProperty(name = "sluice.reporter-silence", defaultValue = "5m") Duration silence,
            ServiceToken token) {
        this.silence = silence;
        this.reporter = reporter;
        this.token = token;
    }

    /** @param cases a TestCase as JSON on each line */
    public void putTests(AttemptId attempt, Body cases) throws IOException {
        put(attempt + "/tests", cases);
    }

    /** @param problem why some or all of the files are missing from the archive */
    public void putArtifacts(AttemptId attempt, Optional<String> problem, Body tar) throws IOException {
        put(
                attempt + "/artifacts"
                        + problem.map(text -> "?problem=" + URLEncoder.encode(text, UTF_8))
                                .orElse(""),
                tar);
    }

    /** A tar archive. It is refused if there is none, or if files are missing from it. */
    public InputStream getArtifacts(AttemptId attempt) throws IOException {
        return answer(open(attempt + "/artifacts"));
    }

    private void put(String path, Body body) throws IOException {
        HttpURLConnection call = open(path);
        try {
            call.setRequestMethod("PUT");
            call.setRequestProperty("Content-Type", "application/octet-stream");
            call.setDoOutput(true);
            call.setChunkedStreamingMode(CHUNK_BYTES);
            body.writeTo(new Impatient(call));
            answer(call).close();
        } finally {
            call.disconnect();
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        URI base = reporter.orElseThrow(() -> new InvalidSettings("SLUICE_REPORTER_URL is not set"));
        var call = (HttpURLConnection)
                base.resolve("/internal/attempts/" + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setRequestProperty("Authorization", token.authorization());
        call.setConnectTimeout((int) CONNECTING.toMillis());
        call.setReadTimeout((int) silence.toMillis());
        return call;
    }

    private static InputStream answer(HttpURLConnection call) throws IOException {
        int status = call.getResponseCode();
        if (status < 300) {
            return call.getInputStream();
        }
        if (status >= 500 || !Problem.MEDIA_TYPE.equals(call.getContentType()) || call.getErrorStream() == null) {
            call.disconnect();
            throw new IOException("the reporter answered " + status);
        }
        try (InputStream problem = call.getErrorStream()) {
            throw new Refusal(
                    status, Json.read(problem.readAllBytes(), Problem.class).detail());
        }
    }

    /** Sockets have no time limit for writing, so a frozen reporter would hold an upload for ever. */
    private final class Impatient extends FilterOutputStream {
        private final HttpURLConnection call;

        Impatient(HttpURLConnection call) throws IOException {
            super(call.getOutputStream());
            this.call = call;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The write itself reports the failure.
        public void write(byte[] bytes, int offset, int length) throws IOException {
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            written.completeOnTimeout(false, silence.toMillis(), TimeUnit.MILLISECONDS)
                    .thenAccept(inTime -> {
                        if (!inTime) {
                            call.disconnect();
                        }
                    });
            try {
                out.write(bytes, offset, length);
            } finally {
                written.complete(true);
            }
        }
    }
}
