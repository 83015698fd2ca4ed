package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The App's list of webhook deliveries: newest first, and paged by a cursor. */
final class DeliveryEndpoints {
    /** Past 53 bits, as GitHub's are. */
    private static final long FIRST_ID = 3_804_004_623_172_239_366L;

    private final Site site;
    private final List<Listed> listed = new ArrayList<>();

    private record Listed(long id, Webhook webhook, JsonNode payload, Instant at, int statusCode) {}

    DeliveryEndpoints(Site site) {
        this.site = site;
    }

    List<Route> routes() {
        return List.of(
                Route.rest("GET /app/hook/deliveries", this::list),
                Route.rest("GET /app/hook/deliveries/{delivery_id}", this::one));
    }

    synchronized void add(Webhook webhook, Instant at, int statusCode) {
        try {
            listed.add(new Listed(
                    FIRST_ID + listed.size(), webhook, Shapes.JSON.readTree(webhook.body()), at, statusCode));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized Reply list(Request request) {
        site.app.verifyJwt(request.bearer());
        Optional<String> cursor = request.query("cursor");
        List<Listed> rest = listed.stream()
                .sorted(Comparator.comparing(Listed::at)
                        .thenComparingLong(Listed::id)
                        .reversed())
                .dropWhile(delivery -> cursor.isPresent() && !cursor.get().equals(cursorOf(delivery)))
                .toList();
        int size = request.pageSize();
        Reply reply = Reply.json(200, Shapes.array(rest.stream().limit(size).map(DeliveryEndpoints::json)));
        return rest.size() > size ? reply.withNext(request.urlWith("cursor", cursorOf(rest.get(size)))) : reply;
    }

    private synchronized Reply one(Request request) {
        site.app.verifyJwt(request.bearer());
        Listed delivery = listed.stream()
                .filter(each -> request.parameter("delivery_id").equals(Long.toString(each.id())))
                .findFirst()
                .orElseThrow(ApiError::notFound);
        ObjectNode json = json(delivery);
        json.putObject("request").putNull("headers").set("payload", delivery.payload());
        json.putObject("response").putNull("headers").putNull("payload");
        return Reply.json(200, json);
    }

    private static String cursorOf(Listed delivery) {
        return "v1_" + delivery.id();
    }

    private static ObjectNode json(Listed delivery) {
        ObjectNode json = Shapes.object()
                .put("id", delivery.id())
                .put("guid", delivery.webhook().id())
                .put("delivered_at", Shapes.time(delivery.at()))
                .put("redelivery", false)
                .put("duration", 0.1)
                .put("status", delivery.statusCode() < 300 ? "OK" : "Invalid HTTP Response: " + delivery.statusCode())
                .put("status_code", delivery.statusCode())
                .put("event", delivery.webhook().event());
        json.set("action", delivery.payload().get("action"));
        json.set("installation_id", delivery.payload().path("installation").get("id"));
        json.set("repository_id", delivery.payload().path("repository").get("id"));
        return json;
    }
}
