package dev.sluice.github;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One try of GitHub's at delivering a webhook.
 *
 * @param guid the X-GitHub-Delivery header, which a redelivery shares
 */
public record HookDelivery(
        long id,
        String guid,
        Instant deliveredAt,
        int statusCode,
        String event,
        @Nullable String action,
        @Nullable Long installationId) {
    /** @param next the cursor of the next, older page */
    public record Page(List<HookDelivery> deliveries, Optional<String> next) {}

    /** GitHub keeps it parsed, so these are not the bytes that it signed. */
    @SuppressWarnings("ArrayRecordComponent") // Parsed, never compared.
    public record Payload(String event, byte[] json) {}
}
