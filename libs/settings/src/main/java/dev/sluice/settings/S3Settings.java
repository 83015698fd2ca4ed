package dev.sluice.settings;

import java.net.URI;
import java.util.Optional;

/**
 * The bucket in which reporters keep artifacts and finished logs.
 *
 * @param endpoint absent for Amazon's own
 */
public record S3Settings(
        Optional<URI> endpoint, String region, String bucket, String accessKeyId, SecretFile secretKey) {}
