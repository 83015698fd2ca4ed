package dev.sluice.kit.github;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A GitHub with one App, on a free loopback port: REST under /api/v3, and git over HTTP. Every repository is private.
 *
 * <pre>{@code
 * try (StandInGitHub github = StandInGitHub.start(folder)) {
 *     // Put github.settings() in sluice.yml, and start Sluice.
 *     HostedRepository rocket = github.createRepository("acme/rocket", Map.of(".sluice/ci.yml", pipeline));
 *     HostedPullRequest pr = rocket.openPullRequest("faster", Map.of("kernel.cu", "..."));
 *     pr.webhook("opened").deliverTo(sluice);
 *     assertEquals("success", rocket.awaitCompleted(pr.head(), "ci").conclusion());
 * }
 * }</pre>
 */
public final class StandInGitHub implements AutoCloseable {
    public static final long APP_ID = 4242;

    private final Path folder;
    private final Server server = new Server();
    private final App app = new App();
    private final Site site = new Site(server.url(), app);

    private final RegistrationEndpoints registration = new RegistrationEndpoints(site);
    private final DeliveryEndpoints deliveries = new DeliveryEndpoints(site);

    private StandInGitHub(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        writeSecret(privateKeyFile(), app.pkcs1Pem());
        writeSecret(webhookSecretFile(), app.webhookSecret + "\n");
        server.start(Stream.of(
                        new AppEndpoints(site).routes(),
                        registration.routes(),
                        deliveries.routes(),
                        new RepositoryEndpoints(site).routes(),
                        new CheckEndpoints(site).routes(),
                        new CommentEndpoints(site).routes(),
                        new GitEndpoints(site).routes())
                .flatMap(List::stream)
                .toList());
    }

    /** Keeps its repositories and the App's secrets in the folder. */
    public static StandInGitHub start(Path folder) {
        try {
            return new StandInGitHub(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public URI webUrl() {
        return server.url();
    }

    public URI apiUrl() {
        return URI.create(server.url() + Server.API);
    }

    public Path privateKeyFile() {
        return folder.resolve("app.pem");
    }

    public Path webhookSecretFile() {
        return folder.resolve("webhook.secret");
    }

    /** The github: section of sluice.yml, with its final line break. */
    public String settings() {
        return """
                github:
                  app-id: %s
                  private-key-file: "%s"
                  webhook-secret-file: "%s"
                  api-url: %s
                  web-url: %s
                """.formatted(APP_ID, privateKeyFile(), webhookSecretFile(), apiUrl(), webUrl());
    }

    /** OWNER/REPO with the files on its branch main, and the App installed. Each owner has an installation. */
    public HostedRepository createRepository(String name, Map<String, String> files) {
        var repository = new HostedRepository(site, name, new GitStore(folder.resolve(name + ".git")));
        repository.commit(HostedRepository.DEFAULT_BRANCH, files);
        site.add(repository);
        return repository;
    }

    /** Any body, correctly signed. */
    public Webhook webhook(String event, String body) {
        return site.webhook(event, body);
    }

    /** Enters it in the App's list of deliveries as one that has just failed. No other call adds to that list. */
    public void lose(Webhook webhook) {
        listDelivery(webhook, Instant.now(), 502);
    }

    public void listDelivery(Webhook webhook, Instant at, int statusCode) {
        deliveries.add(webhook, at, statusCode);
    }

    /** Every request so far, in the order of their answers. */
    public List<Call> calls() {
        return server.calls();
    }

    /** The next request to a route, spelled as in {@link Call#route}, meets this fault. */
    public void failNext(String route, Fault fault) {
        server.inject(route, path -> true, fault);
    }

    /** The same, for one repository's requests. */
    public void failNext(HostedRepository repository, String route, Fault fault) {
        server.inject(route, path -> path.contains("/" + repository.name() + "/"), fault);
    }

    /** Every request to such a route meets this fault, until {@link #recover}. */
    public void failAll(Predicate<String> routes, Fault fault) {
        server.injectLasting(route -> routes.test(route) ? Optional.of(fault) : Optional.empty());
    }

    public void recover() {
        server.injectLasting(route -> Optional.empty());
    }

    /** Gives the App a new key and webhook secret, in the same files. The old ones stop working. */
    public void rotateSecrets() throws IOException {
        app.rotate();
        writeSecret(privateKeyFile(), app.pkcs1Pem());
        writeSecret(webhookSecretFile(), app.webhookSecret + "\n");
    }

    /** As on the App's settings page. Installations lose it too, and do not get it back by themselves. */
    public void removePermission(String name) {
        app.permissions = without(app.permissions, name);
        withholdPermission(name);
    }

    /** As when the App has asked for a permission that its installations have not accepted. */
    public void withholdPermission(String name) {
        app.accepted = without(app.accepted, name);
    }

    private static Map<String, App.Level> without(Map<String, App.Level> permissions, String name) {
        Map<String, App.Level> rest = new HashMap<>(permissions);
        rest.remove(name);
        return rest;
    }

    /** The manifest flow then hands out no webhook secret, which GitHub's description allows. */
    public void registerWithoutSecret() {
        registration.givesSecret = false;
    }

    public String webhookSecret() {
        return app.webhookSecret;
    }

    public void revokeTokens() {
        app.revokeTokens();
    }

    /** Fails if the stand-in broke, or if it said or accepted anything that GitHub's API description does not allow. */
    public void assertFaithful() {
        List<String> faults = new ArrayList<>(server.crashes());
        ApiDescription.load().ifPresent(api -> calls().forEach(call -> faults.addAll(api.faultsOf(call))));
        if (!faults.isEmpty()) {
            throw new AssertionError("the stand-in differs from GitHub:\n"
                    + faults.stream().distinct().limit(30).collect(joining("\n")));
        }
    }

    /** Ends with {@link #assertFaithful}. */
    @Override
    public void close() {
        server.close();
        site.close();
        assertFaithful();
    }

    private static void writeSecret(Path file, String text) throws IOException {
        Files.writeString(file, text);
        Files.setPosixFilePermissions(file, java.nio.file.attribute.PosixFilePermissions.fromString("rw-------"));
    }
}
