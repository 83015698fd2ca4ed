package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.Accepted;
import dev.sluice.embedded.Folders;
import dev.sluice.events.Json;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.RunId;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** What a benchmark runs Sluice against: the stand-in GitHub and the lab. It serves acme/*. */
final class Rig implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Beside the build, since the system's temporary folder may be in memory, where an fsync costs nothing. */
    final Path folder = Files.createTempDirectory(Checkout.resolve("testing/bench/target"), "run-");

    final StandInGitHub github = StandInGitHub.start(Files.createDirectory(folder.resolve("github")));

    final DownloadSite downloads = new DownloadSite();

    Rig() throws IOException {}

    /** A later start finds the data of the one before. */
    RunningSluice start(String cluster, String clusterYaml) throws IOException, InterruptedException {
        return RunningSluice.start(settings(cluster, clusterYaml), folder.resolve("data"));
    }

    /** Every JVM of it gets that heap at most. */
    RunningSluice startWithHeap(String heap, String cluster, String clusterYaml)
            throws IOException, InterruptedException {
        return startWithJavaOptions("-Xmx" + heap, cluster, clusterYaml);
    }

    RunningSluice startWithJavaOptions(String options, String cluster, String clusterYaml)
            throws IOException, InterruptedException {
        return RunningSluice.start(
                settings(cluster, clusterYaml), folder.resolve("data"), Map.of("_JAVA_OPTIONS", options));
    }

    private Path settings(String cluster, String clusterYaml) throws IOException {
        return Files.writeString(
                folder.resolve("sluice.yml"),
                github.settings() + "clusters:\n" + clusterYaml + "repositories:\n  acme/*: {clusters: [" + cluster
                        + "], download-from: ['" + downloads.url("/") + "']}\n");
    }

    static RunId request(RunningSluice sluice, String verb, RequestEvent request)
            throws IOException, InterruptedException {
        HttpResponse<byte[]> answer = HTTP.send(
                HttpRequest.newBuilder(sluice.url().resolve("/api/v1/requests/" + verb))
                        .header("Authorization", "Bearer " + sluice.localToken())
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(request)))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
        if (answer.statusCode() != 202) {
            throw new IllegalStateException("the request was refused: " + new String(answer.body(), UTF_8));
        }
        return Json.read(answer.body(), Accepted.class).id();
    }

    static InputStream get(RunningSluice sluice, String path) throws IOException, InterruptedException {
        HttpResponse<InputStream> answer = HTTP.send(
                HttpRequest.newBuilder(sluice.url().resolve(path))
                        .header("Authorization", "Bearer " + sluice.localToken())
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        if (answer.statusCode() != 200) {
            throw new IllegalStateException(path + " answered " + answer.statusCode());
        }
        return answer.body();
    }

    /** @param rows a table, and any condition */
    static long count(RunningSluice sluice, String service, String rows) {
        try (Connection connection = sluice.database(service).connect();
                Statement sql = connection.createStatement();
                ResultSet count = sql.executeQuery("select count(*) from " + rows)) {
            count.next();
            return count.getLong(1);
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    static RunId run(RunningSluice sluice, HostedRepository repository, String pipeline)
            throws IOException, InterruptedException {
        return request(sluice, "run", new RunRequest(repository.name(), pipeline, null, null, null, null, null));
    }

    @Override
    public void close() throws IOException {
        downloads.close();
        github.close();
        Folders.delete(folder);
    }
}
