package dev.sluice.reporter.store;

import dev.sluice.embedded.Ports;
import dev.sluice.kit.stack.Await;
import dev.sluice.settings.S3Settings;
import dev.sluice.settings.SecretFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server on loopback. It holds writes back for its first 15 s, which no option shortens. */
final class Seaweed {
    static final String SECRET = "the-secret-of-the-test-bucket";
    private static final String ACCESS_KEY = "reporter";
    private static final String BUCKET = "results";

    /** Where testing/run installs it. */
    private static final Path WEED =
            Path.of("/var/tmp/sluice-seaweedfs-" + System.getProperty("user.name"), "bin/weed");

    private final Path folder;
    private final URI endpoint;
    private final Process process;
    private final S3Client client;

    /** It has no option to put these elsewhere. */
    private final List<Path> sockets = new ArrayList<>();

    static boolean isExpected() {
        return "true".equals(System.getenv("CI")) || Files.isExecutable(WEED);
    }

    Seaweed(Path folder) throws IOException {
        this.folder = folder;
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [{"name": "reporter", "actions": ["Admin", "Read", "Write", "List"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(ACCESS_KEY, SECRET));
        List<String> command = new ArrayList<>(List.of(
                WEED.toString(),
                "-logtostderr",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.electionTimeout=300ms",
                "-master.heartbeatInterval=50ms",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=32",
                "-volume.minFreeSpace=0",
                "-filer",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.ip.bind=127.0.0.1",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.config=" + identities));
        int port = Ports.free(8);
        endpoint = URI.create("http://127.0.0.1:" + port);
        for (String part : List.of("s3", "master", "volume", "filer")) {
            command.add("-" + part + ".port=" + port++);
            sockets.add(Path.of("/tmp/seaweedfs-" + part + "-grpc-" + port + ".sock"));
            command.add("-" + part + ".port.grpc=" + port++);
        }
        client = S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET)))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .build();
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("weed.log").toFile())
                .start();
    }

    void createBucket() {
        Await.until("seaweedfs takes an object", this::tryBucket, String::isEmpty);
    }

    /** Returns why not. */
    private String tryBucket() {
        try {
            if (!process.isAlive()) {
                throw new AssertionError("seaweedfs has ended:\n" + Files.readString(folder.resolve("weed.log")));
            }
            if (client.listBuckets().buckets().isEmpty()) {
                client.createBucket(bucket -> bucket.bucket(BUCKET));
            }
            try (S3Store store = new S3Store(settings(SECRET))) {
                store.put("first/object", new ByteArrayInputStream(new byte[100_000]));
            }
            return "";
        } catch (SdkException | IOException | UncheckedIOException e) {
            return e.toString();
        }
    }

    S3Settings settings(String secret) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "secret", ""), secret);
        return new S3Settings(
                Optional.of(endpoint), "us-east-1", BUCKET, ACCESS_KEY, new SecretFile("s3.secret-key-file", file));
    }

    boolean holdsAnything(String prefix) {
        return !client.listObjectsV2(list -> list.bucket(BUCKET).prefix(prefix))
                        .contents()
                        .isEmpty()
                || !client.listMultipartUploads(list -> list.bucket(BUCKET).prefix(prefix))
                        .uploads()
                        .isEmpty();
    }

    void stop() throws InterruptedException, IOException {
        process.destroyForcibly().waitFor();
        client.close();
        for (Path socket : sockets) {
            Files.deleteIfExists(socket);
        }
    }
}
