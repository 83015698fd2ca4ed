package dev.sluice.reporter.uploads;

import dev.sluice.events.Harvest;
import io.quarkus.vertx.http.runtime.RouteConstants;
import io.quarkus.vertx.http.runtime.VertxHttpRecorder;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;

/** Quarkus has one limit for all bodies. That stays small, and uploads get their own. */
final class UploadLimit {
    /** The most that an attempt may keep, and room for the headers of its files. */
    private static final long MAX_BYTES = Harvest.MAX_ARTIFACT_BYTES + (1L << 30);

    private static final String UPLOADS = "/internal/attempts/*";

    void raise(@Observes Router router) {
        router.put(UPLOADS).order(RouteConstants.ROUTE_ORDER_UPLOAD_LIMIT - 1).handler(call -> {
            // The decoder has taken the length already. Without the header, Quarkus counts the bytes as they come.
            call.request().headers().remove(HttpHeaders.CONTENT_LENGTH);
            call.next();
        });
        router.put(UPLOADS).order(RouteConstants.ROUTE_ORDER_UPLOAD_LIMIT + 1).handler(call -> {
            call.put(VertxHttpRecorder.MAX_REQUEST_SIZE_KEY, MAX_BYTES);
            call.next();
        });
    }
}
