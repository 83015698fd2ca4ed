package dev.sluice.settings;

import java.net.URI;

/** Both URLs come without a trailing slash. */
public record GitHubSettings(long appId, SecretFile privateKey, SecretFile webhookSecret, URI apiUrl, URI webUrl) {}
