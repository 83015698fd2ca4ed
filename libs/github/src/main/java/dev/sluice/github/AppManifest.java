package dev.sluice.github;

import java.net.URI;
import java.util.List;
import java.util.Map;

/** What GitHub makes a new App from. */
public record AppManifest(
        String name,
        URI url,
        Hook hookAttributes,
        URI redirectUrl,

        @com.fasterxml.jackson.annotation.JsonProperty("public")
        boolean installableByOthers,

        Map<String, String> defaultPermissions,
        List<String> defaultEvents) {

    public record Hook(String url) {}

    /** A private App with the least that Sluice needs. */
    public static AppManifest of(String name, URI publicUrl, URI redirectUrl) {
        return new AppManifest(
                name,
                publicUrl,
                new Hook(publicUrl + AppNeeds.WEBHOOK_PATH),
                redirectUrl,
                false,
                AppNeeds.PERMISSIONS,
                AppNeeds.EVENTS);
    }

    public String json() {
        return GitHubJson.MAPPER.valueToTree(this).toString();
    }
}
