package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Database;
import dev.sluice.embedded.Ports;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.CondaTool;
import dev.sluice.kit.stack.S3Server;
import dev.sluice.kit.stack.Servers;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The shape of the Kubernetes manifests, as processes: two of each service, each with its own data folder and only its
 * own secrets, and Kafka, PostgreSQL and S3 outside. The cluster ruby has Slurm, desk is a host, and dead never answers.
 */
final class Installation {
    static final String JOB_SECRET = "only-the-scheduler-has-this";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Map<Part, Integer> firstPorts = new EnumMap<>(Part.class);
    private final Map<Part, URI> balanced = new EnumMap<>(Part.class);
    private final List<Instance> started = new ArrayList<>();
    private final Map<String, Instance> latest = new HashMap<>();
    private final Path folder;
    private ConfigFolder config;
    private Servers servers;

    StandInGitHub github;
    Topics topics;
    Sshd ruby;
    Sshd desk;

    Installation(Path folder) {
        this.folder = folder;
    }

    static boolean isExpected() {
        return SlurmLab.isExpected() && CondaTool.WEED.isExpected() && CondaTool.PSQL.isExpected();
    }

    /** Twins start at the same moment on an empty database. Only the second scheduler waits, so that its share is known. */
    void start() throws IOException, InterruptedException {
        S3Server s3 = closing(new S3Server(Files.createDirectory(folder.resolve("s3"))));
        ruby = closing(Sshd.before(SlurmLab.get().beta()));
        desk = closing(Sshd.with());
        github = closing(StandInGitHub.start(folder.resolve("github")));
        servers = closing(Servers.embedded());
        topics = closing(new Topics(servers.kafka()));
        config = ConfigFolder.makeIn(folder);
        makeDatabases();
        for (Part part : Part.values()) {
            int port = Ports.free(3);
            firstPorts.put(part, port);
            balanced.put(part, closing(new Balancer(List.of(port, port + 1))).url());
        }
        writeSettings(s3);

        serve(Part.SCHEDULER, 0, "dead,ruby");
        for (int n = 0; n < 2; n++) {
            serve(Part.ADMISSION, n, "");
            serve(Part.PROVISIONER, n, "ruby,desk");
            serve(Part.REPORTER, n, "");
        }
        Instance door = serve(Part.FRONT_DOOR, 0, "");
        instance(Part.SCHEDULER, 0).awaitRoles("dead=owner ruby=owner");
        serve(Part.SCHEDULER, 1, "");
        for (Part service : Part.SERVICES) {
            for (Instance instance : both(service)) {
                instance.awaitReady();
            }
        }
        door.command().awaitOutput("The front door listens");
        s3.awaitBucket();
    }

    private void makeDatabases() throws IOException {
        Database superuser = servers.superuser();
        Map<String, String> variables = new HashMap<>(config.passwords());
        variables.putAll(Map.of(
                "PGHOST", superuser.host(),
                "PGPORT", String.valueOf(superuser.port()),
                "PGDATABASE", superuser.name(),
                "PGUSER", superuser.user(),
                "PGPASSWORD", superuser.password()));
        Call.in(
                        folder,
                        variables,
                        CondaTool.PSQL.path(),
                        "--file",
                        Checkout.resolve("deploy/docker/databases.sql").toString())
                .clean();
    }

    /** The database of one service, with the login of another or its own. */
    Database database(Part service, Part login) throws IOException {
        Database server = servers.superuser();
        return new Database(
                server.host(),
                server.port(),
                service.word(),
                login.word(),
                config.passwords().get(login.name() + "_PASSWORD"));
    }

    private void writeSettings(S3Server s3) throws IOException {
        // It takes connections, and never says a word.
        ServerSocket silent = closing(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        Files.copy(github.privateKeyFile(), config.resolve("github/app.pem"));
        Files.copy(github.webhookSecretFile(), config.resolve("webhook/secret"));
        Files.writeString(config.resolve("s3/secret"), S3Server.SECRET);
        Files.writeString(config.resolve("jobs/licence"), JOB_SECRET);
        Files.writeString(config.resolve("sluice.yml"), """
                public-url: %s
                github: {app-id: %d, private-key-file: github/app.pem, webhook-secret-file: webhook/secret, api-url: "%s", web-url: "%s"}
                s3: {endpoint: "%s", bucket: %s, access-key-id: %s, secret-key-file: s3/secret}
                api-tokens:
                  admin: {token-file: tokens/admin, role: admin}
                repositories:
                  acme/*: {clusters: [desk, ruby, dead], secrets: {LICENCE: {file: jobs/licence}}}
                clusters:
                  dead: {root: /apps/sluice, ssh: %s}
                  ruby: {root: %s/sluice, ssh: %s}
                  desk: {root: %s/sluice, ssh: %s, type: host, slots: 4}
                """.formatted(
                        url(Part.FRONT_DOOR, 0),
                        StandInGitHub.APP_ID,
                        github.apiUrl(),
                        github.webUrl(),
                        s3.endpoint(),
                        S3Server.BUCKET,
                        S3Server.ACCESS_KEY,
                        login("dead", ruby, silent.getLocalPort()),
                        ruby.home(),
                        login("ruby", ruby, ruby.port()),
                        desk.home(),
                        login("desk", desk, desk.port())));
    }

    private String login(String cluster, Sshd sshd, int port) throws IOException {
        String key = "clusters/" + cluster + ".key";
        String hosts = "clusters/" + cluster + ".hosts";
        Files.copy(sshd.key(), config.resolve(key));
        Files.copy(sshd.knownHosts(), config.resolve(hosts));
        return "{host: %s, port: %d, user: %s, key-file: %s, known-hosts-file: %s}"
                .formatted(sshd.host(), port, sshd.user(), key, hosts);
    }

    /**
     * Like a new pod, it has the name and the address of the one before, but an empty data folder.
     *
     * @param clusters empty for all
     */
    Instance serve(Part part, int number, String clusters) throws IOException {
        String name = part.word() + "-" + number;
        Path pod = Files.createTempDirectory(folder, name + "-");
        for (String file : part.files()) {
            Sshd.run("cp", "-R", config.resolve(file).toString(), pod.toString());
        }
        Map<String, String> variables = variables(part, number, pod);
        assertThat(variables).as("what the deployment files set").containsOnlyKeys(part.variables());
        if (!clusters.isEmpty()) {
            variables.put("SLUICE_CLUSTERS", clusters);
        }
        Instance instance = closing(new Instance(
                name,
                new SluiceCommand(pod, variables, List.of("serve", part.word())),
                new Endpoint(url(part, number), Files.readString(config.resolve("tokens/admin"))),
                pod.resolve("data")));
        started.add(instance);
        latest.put(name, instance);
        return instance;
    }

    private Map<String, String> variables(Part part, int number, Path pod) throws IOException {
        Map<String, String> variables = new HashMap<>(Map.of(
                "QUARKUS_HTTP_HOST",
                Ports.LOOPBACK,
                "QUARKUS_HTTP_PORT",
                String.valueOf(url(part, number).getPort())));
        if (part == Part.FRONT_DOOR) {
            Stream.of(Part.ADMISSION, Part.PROVISIONER, Part.REPORTER)
                    .forEach(service -> variables.put(
                            "SLUICE_" + service.name() + "_URL",
                            balanced.get(service).toString()));
            return variables;
        }
        Database database = database(part, part);
        variables.putAll(Map.of(
                "SLUICE_CONFIG", pod.resolve("sluice.yml").toString(),
                "SLUICE_DATA", pod.resolve("data").toString(),
                "SLUICE_INSTANCE", part.word() + "-" + number,
                "QUARKUS_DATASOURCE_JDBC_URL", database.jdbcUrl(),
                "QUARKUS_DATASOURCE_USERNAME", database.user(),
                "QUARKUS_DATASOURCE_PASSWORD", database.password()));
        servers.kafka()
                .forEach((key, value) ->
                        variables.put("KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        if (part != Part.ADMISSION) {
            variables.put(
                    "SLUICE_SERVICE_TOKEN_FILE", pod.resolve("internal/token").toString());
        }
        if (part == Part.PROVISIONER || part == Part.SCHEDULER) {
            variables.put("SLUICE_REPORTER_URL", balanced.get(Part.REPORTER).toString());
        }
        return variables;
    }

    private URI url(Part part, int number) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + (firstPorts.get(part) + number));
    }

    Instance instance(Part part, int number) {
        return latest.get(part.word() + "-" + number);
    }

    List<Instance> both(Part service) {
        return List.of(instance(service, 0), instance(service, 1));
    }

    Endpoint frontDoor() {
        return instance(Part.FRONT_DOOR, 0).api();
    }

    List<Instance> everStarted() {
        return started;
    }

    private <T extends AutoCloseable> T closing(T thing) {
        opened.push(thing);
        return thing;
    }

    void close() throws Exception {
        if (!opened.isEmpty()) {
            AutoCloseable last = opened.pop();
            try {
                last.close();
            } finally {
                close();
            }
        }
    }
}
