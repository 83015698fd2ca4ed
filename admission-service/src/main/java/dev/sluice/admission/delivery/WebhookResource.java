package dev.sluice.admission.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.github.WebhookSignature;
import dev.sluice.service.Refusal;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Startup
@Singleton
@Path("/webhooks/github")
public class WebhookResource {
    /** GitHub sends nothing larger. */
    private static final int MAX_BYTES = 25 * 1024 * 1024;

    private static final int SMALL_BYTES = 128 * 1024;
    private static final byte[] FORM = "payload=".getBytes(UTF_8);
    private static final Pattern HEADER = Pattern.compile("[\\w.-]{1,100}");

    private final Optional<WebhookSignature> signature;
    private final Deliveries deliveries;
    private final WebhookMetrics metrics;
    /** Anyone can send a body, and it is in memory before it is verified. So large ones take turns. */
    private final Semaphore largeBody = new Semaphore(1, true);

    WebhookResource(Settings settings, Deliveries deliveries, WebhookMetrics metrics) {
        this.metrics = metrics;
        this.signature = settings.github().map(github -> new WebhookSignature(github.webhookSecret()));
        this.deliveries = deliveries;
    }

    private record Headers(
            @Nullable String signature,
            @Nullable String event,
            @Nullable String delivery) {}

    @POST
    public Response receive(
            @HeaderParam(WebhookSignature.HEADER) @Nullable String signature,
            @HeaderParam("X-GitHub-Event") @Nullable String event,
            @HeaderParam("X-GitHub-Delivery") @Nullable String delivery,
            InputStream body)
            throws IOException, InterruptedException {
        WebhookMetrics.Outcome outcome = WebhookMetrics.Outcome.FAILED;
        try {
            Response accepted = read(new Headers(signature, event, delivery), body);
            outcome = WebhookMetrics.Outcome.ACCEPTED;
            return accepted;
        } catch (Refusal refusal) {
            outcome = WebhookMetrics.Outcome.of(refusal);
            throw refusal;
        } finally {
            metrics.count(outcome);
        }
    }

    private Response read(Headers headers, InputStream body) throws IOException, InterruptedException {
        byte[] start = body.readNBytes(SMALL_BYTES);
        if (start.length < SMALL_BYTES) {
            return accept(headers, start);
        }
        if (!largeBody.tryAcquire(8, TimeUnit.SECONDS)) {
            throw new Refusal(Status.SERVICE_UNAVAILABLE, "Too many large webhooks are arriving at once.");
        }
        try {
            return accept(
                    headers, new SequenceInputStream(new ByteArrayInputStream(start), body).readNBytes(MAX_BYTES + 1));
        } finally {
            largeBody.release();
        }
    }

    private Response accept(Headers headers, byte[] body) {
        if (body.length > MAX_BYTES) {
            throw new Refusal(Status.REQUEST_ENTITY_TOO_LARGE, "A webhook may have at most 25 MB.");
        }
        if (signature.filter(check -> check.matches(body, headers.signature())).isEmpty()) {
            throw new Refusal(
                    Status.UNAUTHORIZED,
                    "X-Hub-Signature-256 does not match the secret in github.webhook-secret-file.");
        }
        deliveries.accept(
                required("X-GitHub-Delivery", headers.delivery()),
                required("X-GitHub-Event", headers.event()),
                json(body));
        return Response.accepted().build();
    }

    /** The content type is not signed, so the body itself says whether it is a form. */
    private static byte[] json(byte[] body) {
        if (!Arrays.equals(body, 0, Math.min(body.length, FORM.length), FORM, 0, FORM.length)) {
            return body;
        }
        // In place, since a body may fill a good part of the heap.
        int length = 0;
        try {
            for (int at = FORM.length; at < body.length && body[at] != '&'; at++) {
                byte next = body[at];
                body[length++] = next == '%'
                        ? (byte) (HexFormat.fromHexDigit(body[++at]) << 4 | HexFormat.fromHexDigit(body[++at]))
                        : next == '+' ? (byte) ' ' : next;
            }
        } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
            throw Refusal.badRequest("The form's payload has a broken % escape.");
        }
        return Arrays.copyOf(body, length);
    }

    private static String required(String name, @Nullable String value) {
        if (value == null || !HEADER.matcher(value).matches()) {
            throw Refusal.badRequest("The header " + name + " is missing or malformed.");
        }
        return value;
    }
}
