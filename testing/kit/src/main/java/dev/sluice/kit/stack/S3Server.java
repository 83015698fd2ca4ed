package dev.sluice.kit.stack;

import dev.sluice.embedded.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** SeaweedFS on loopback. It holds writes back for its first 15 s, which no option shortens. */
public final class S3Server implements AutoCloseable {
    public static final String BUCKET = "results";
    public static final String ACCESS_KEY = "reporter";
    public static final String SECRET = "the-secret-of-the-test-bucket";

    private static final List<String> PARTS = List.of("s3", "master", "volume", "filer");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int firstPort = Ports.free(2 * PARTS.size());
    private final Path log;
    private final Process process;

    /** It has no option to put these elsewhere. */
    private final List<Path> sockets = new ArrayList<>();

    public S3Server(Path folder) throws IOException {
        log = folder.resolve("weed.log");
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [{"name": "reporter", "actions": ["Admin", "Read", "Write", "List"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(ACCESS_KEY, SECRET));
        List<String> command = new ArrayList<>(List.of(
                CondaTool.WEED.path(),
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
        for (String part : PARTS) {
            int grpc = port(part) + 1;
            command.addAll(List.of("-" + part + ".port=" + port(part), "-" + part + ".port.grpc=" + grpc));
            sockets.add(Path.of("/tmp/seaweedfs-" + part + "-grpc-" + grpc + ".sock"));
        }
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public URI endpoint() {
        return url("s3");
    }

    /** A bucket is a folder of the filer, so the first object makes it. */
    public void awaitBucket() {
        HttpRequest.Builder put = HttpRequest.newBuilder(url("filer").resolve("/buckets/" + BUCKET + "/first/object"))
                .PUT(HttpRequest.BodyPublishers.ofByteArray(new byte[100_000]));
        Await.until("seaweedfs takes an object", () -> answer(put), "201"::equals);
        Await.until(
                "seaweedfs speaks S3",
                () -> answer(HttpRequest.newBuilder(endpoint().resolve("/status"))),
                "200"::equals);
    }

    /** The status, or why there is none. */
    private String answer(HttpRequest.Builder request) {
        if (!process.isAlive()) {
            throw new AssertionError("seaweedfs has ended; see " + log);
        }
        return http.sendAsync(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.discarding())
                .handle((answer, failure) -> failure == null ? String.valueOf(answer.statusCode()) : failure.toString())
                .join();
    }

    private URI url(String part) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + port(part));
    }

    private int port(String part) {
        return firstPort + 2 * PARTS.indexOf(part);
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        for (Path socket : sockets) {
            Files.deleteIfExists(socket);
        }
    }
}
