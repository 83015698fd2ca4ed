package dev.sluice.reporter.store;

import dev.sluice.kit.stack.CondaTool;
import dev.sluice.kit.stack.S3Server;
import dev.sluice.settings.S3Settings;
import dev.sluice.settings.SecretFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server, and a view of its bucket that does not go through the store. */
final class Seaweed {
    static final String SECRET = S3Server.SECRET;

    private final Path folder;
    private final S3Server server;
    private final S3Client client;

    static boolean isExpected() {
        return CondaTool.WEED.isExpected();
    }

    Seaweed(Path folder) throws IOException {
        this.folder = folder;
        server = new S3Server(folder);
        client = S3Client.builder()
                .endpointOverride(server.endpoint())
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(S3Server.ACCESS_KEY, SECRET)))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .build();
    }

    void createBucket() {
        server.awaitBucket();
    }

    S3Settings settings(String secret) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "secret", ""), secret);
        return new S3Settings(
                Optional.of(server.endpoint()),
                "us-east-1",
                S3Server.BUCKET,
                S3Server.ACCESS_KEY,
                new SecretFile("s3.secret-key-file", file));
    }

    boolean holdsAnything(String prefix) {
        return !client.listObjectsV2(list -> list.bucket(S3Server.BUCKET).prefix(prefix))
                        .contents()
                        .isEmpty()
                || !client.listMultipartUploads(
                                list -> list.bucket(S3Server.BUCKET).prefix(prefix))
                        .uploads()
                        .isEmpty();
    }

    void stop() throws IOException {
        server.close();
        client.close();
    }
}
