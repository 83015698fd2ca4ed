package dev.sluice.faults.rig;

import dev.sluice.embedded.Database;
import dev.sluice.faults.check.Execution;
import dev.sluice.faults.check.Marks;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.S3Server;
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
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The package under {@code sluice up}, with the stand-in GitHub and both clusters of the lab. */
public final class Rig implements AutoCloseable {
    public static final String REPOSITORY = "acme/rocket";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final Path folder = Files.createTempDirectory(Checkout.resolve("testing/faults/target"), "run-");
    public final List<LabCluster> clusters =
            List.of(SlurmLab.get().alpha(), SlurmLab.get().beta());
    public final Path lab = clusters.get(0).lab();
    public final Path marks = Files.createDirectory(lab.resolve("marks"));
    public final String secret = "planted-" + UUID.randomUUID();
    public final StandInGitHub github = StandInGitHub.start(folder.resolve("github"));
    public final DownloadSite downloads = new DownloadSite();
    public final Path data = folder.resolve("data");
    public final Path twinsFolder = folder.resolve("twins");
    public final Webhooks webhooks;

    private final int port = RunningSluice.freePort();
    private final int twinPort = RunningSluice.freePort();
    private final Path settings = folder.resolve("sluice.yml");
    private final List<Path> mounts = new ArrayList<>();
    private final Optional<S3Server> bucket;
    private final boolean withTwins;
    private volatile RunningSluice sluice;
    private volatile Optional<Twins> twins = Optional.empty();

    /**
     * @param smallDisks whether the clusters' roots and the reporter's folder are disks that can be filled, which takes root
     * @param withTwins whether each service has a second instance
     */
    public Rig(boolean smallDisks, boolean withTwins) throws IOException, InterruptedException {
        this.withTwins = withTwins;
        Shell.run("chown", clusters.get(0).user(), marks.toString());
        Files.writeString(folder.resolve("token"), secret);
        StringBuilder yaml = new StringBuilder(github.settings()).append("""
                repositories:
                  %s: {clusters: [alpha, beta], download-from: ['%s'], secrets: {TOKEN: {file: token}}}
                clusters:
                """.formatted(REPOSITORY, downloads.url("/")));
        for (LabCluster cluster : clusters) {
            yaml.append(cluster.yaml()).append("    keep-failed: 0\n    env: {MARKS: " + marks + "}\n");
            if (smallDisks) {
                mount(cluster.root(), cluster.user());
            }
        }
        if (smallDisks) {
            mount(data.resolve("reporter"), "root");
        }
        bucket = withTwins ? Optional.of(new S3Server(Files.createDirectory(folder.resolve("s3")))) : Optional.empty();
        if (bucket.isPresent()) {
            Files.writeString(folder.resolve("s3.secret"), S3Server.SECRET);
            yaml.append("s3: {endpoint: '%s', bucket: %s, access-key-id: %s, secret-key-file: s3.secret}\n"
                    .formatted(bucket.get().endpoint(), S3Server.BUCKET, S3Server.ACCESS_KEY));
            bucket.get().awaitBucket();
        }
        sluice = RunningSluice.start(Files.writeString(settings, yaml), data, port);
        startTwins();
        webhooks = new Webhooks(
                github, withTwins ? List.of(sluice.url(), Twins.url(twinPort, "admission")) : List.of(sluice.url()));
    }

    private void startTwins() throws IOException {
        if (withTwins) {
            twins = Optional.of(new Twins(sluice, twinsFolder, twinPort));
            RunningSluice.SERVICES.forEach(
                    service -> Await.until("both of " + service + " are ready", () -> isReady(service)));
        }
    }

    private void mount(Path place, String owner) throws IOException {
        Shell.run(
                "mount",
                "-t",
                "tmpfs",
                "-o",
                "size=128m,mode=700",
                "tmpfs",
                Files.createDirectories(place).toString());
        mounts.add(place);
        Shell.run("chown", owner, place.toString());
    }

    public RunningSluice sluice() {
        return sluice;
    }

    /** The twins too, since Kafka and PostgreSQL take new ports. */
    public void startSluiceAgain() throws IOException, InterruptedException {
        stopSluice();
        sluice = RunningSluice.start(settings, data, port);
        startTwins();
    }

    public void stopSluice() throws IOException {
        twins.ifPresent(Twins::close);
        sluice.close();
    }

    public List<Instance> instances(String service) {
        Instance first = new Instance(data.resolve("run/" + service + ".pid"), sluice.url(service));
        return twins.map(second -> List.of(first, second.instance(service))).orElse(List.of(first));
    }

    /** Starts those of the lab's daemons that have died. */
    public void reviveLab() throws IOException {
        Shell.run("bash", Checkout.resolve("testing/slurm-lab").toString(), "up", lab.toString());
    }

    /** sshd, slurmctld or a node. */
    public ProcessHandle daemon(LabCluster cluster, String name) throws IOException {
        String record = Files.readString(lab.resolve(cluster.name()).resolve("run/" + name + ".pid"));
        return ProcessHandle.of(Long.parseLong(record.substring(0, record.indexOf(' '))))
                .orElseThrow();
    }

    /** As the superuser. */
    public Database database(String name) throws IOException {
        return sluice.database(name);
    }

    public HttpResponse<String> get(URI url) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(url)
                        .timeout(Duration.ofSeconds(30))
                        .header("Authorization", "Bearer " + sluice.localToken())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    public boolean isReady(String service) {
        return instances(service).stream().allMatch(this::isReady);
    }

    public boolean isReady(Instance instance) {
        try {
            return get(instance.url().resolve("/q/health/ready")).statusCode() == 200;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public List<Execution> executions() throws IOException {
        List<Execution> all = new ArrayList<>();
        try (Stream<Path> files = Files.list(marks)) {
            for (Path file : files.toList()) {
                all.addAll(Marks.parse(file.getFileName().toString(), Files.readString(file)));
            }
        }
        return all;
    }

    /** The lab goes with this program, so what explains a violation is copied out of it. */
    public void keepLab() throws IOException {
        Shell.run("cp", "-r", marks.toString(), folder.toString());
        for (LabCluster cluster : clusters) {
            Shell.run(
                    "cp",
                    "-r",
                    lab.resolve(cluster.name()).resolve("log").toString(),
                    cluster.root().toString(),
                    Files.createDirectory(folder.resolve(cluster.name())).toString());
        }
    }

    @Override
    public void close() throws IOException {
        try (github;
                downloads;
                webhooks) {
            stopSluice();
        } finally {
            if (bucket.isPresent()) {
                bucket.get().close();
            }
            for (Path place : mounts) {
                Shell.run("umount", "--lazy", place.toString());
            }
        }
    }
}
