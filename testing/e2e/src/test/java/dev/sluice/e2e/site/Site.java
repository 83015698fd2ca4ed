package dev.sluice.e2e.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Accepted;
import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.embedded.Folders;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.kit.download.DownloadSite;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.RunningSluice;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestWatcher;

/** An installation for tests: the package, the stand-in GitHub and the lab's clusters. */
public final class Site implements AutoCloseable {
    public static final String ADMIN = "the-admin-token-of-these-tests-0123456789";
    public static final String READER = "the-reader-token-of-these-tests-0123456789";

    /** The reader's token sees only this repository. */
    public static final String READABLE = "acme/readable";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final LabCluster alpha = SlurmLab.get().alpha();
    public final LabCluster beta = SlurmLab.get().beta();
    public final DownloadSite downloads = new DownloadSite();
    public final StandInGitHub github;
    public final RunningSluice sluice;
    private final List<String> expectedErrors = new CopyOnWriteArrayList<>();
    private final Path folder = Files.createTempDirectory("sluice-e2e");

    /** The clusters and repositories of sluice.yml. */
    public interface Layout {
        /** @param folder goes when the site does */
        String yaml(SlurmLab lab, DownloadSite downloads, Path folder) throws IOException;
    }

    public Site(Layout layout) throws IOException, InterruptedException {
        github = StandInGitHub.start(Files.createDirectory(folder.resolve("github")));
        Files.writeString(folder.resolve("admin.token"), ADMIN);
        Files.writeString(folder.resolve("reader.token"), READER);
        int port = RunningSluice.freePort();
        String access = """
                public-url: http://127.0.0.1:%s
                api-tokens:
                  ops: {token-file: admin.token, role: admin}
                  viewer: {token-file: reader.token, role: read, repositories: [%s]}
                """.formatted(port, READABLE);
        Path settings = Files.writeString(
                folder.resolve("sluice.yml"),
                github.settings() + access + layout.yaml(SlurmLab.get(), downloads, folder));
        sluice = RunningSluice.start(settings, folder.resolve("data"), port);
    }

    /** Serves acme/* on Slurm. For tests that are not about Slurm, quick/* and guarded/* are on a host, where jobs start sooner. */
    private static String usualLayout(SlurmLab lab, DownloadSite downloads, Path folder) {
        return """
                repositories:
                  acme/*: {clusters: [alpha, beta], download-from: ["%s"]}
                  quick/*: {clusters: [host, beta], kafka-requests: true}
                  guarded/*: {clusters: [host], pipelines-from: default-branch}
                clusters:
                """.formatted(downloads.url("/pub/"))
                + lab.alpha().yaml()
                + lab.beta().yaml()
                + """
            allow: {max-nodes: 2}
          host: {type: host, root: %s, slots: 8, forks-share-account: true}
        """.formatted(folder.resolve("host"));
    }

    /** A repository whose one pipeline, ci, has these jobs and runs for pull requests and by hand. */
    public HostedRepository repository(String name, String jobs) {
        return github.createRepository(name, pipeline(jobs));
    }

    public static Map<String, String> pipeline(String jobs) {
        return Map.of(".sluice/ci.yml", "on:\n  pull_request:\n  manual:\njobs:\n" + jobs.indent(2));
    }

    /** A pipeline with one job, unit, that passes. */
    public static String passing(String head) {
        return head + "\njobs: {unit: {steps: [{name: Unit, run: 'true'}]}}\n";
    }

    /** The run behind the first check of that name to reach the conclusion. */
    public RunView awaitCheck(HostedRepository repository, String commit, String check, String conclusion) {
        return runOf(repository.awaitCheck(commit, check, state -> conclusion.equals(state.conclusion())));
    }

    public RunView runOf(Check check) {
        return run(new RunId(check.externalId().substring(0, 12)));
    }

    public RunId request(String kind, Map<String, ?> body) {
        return body(post("/api/v1/requests/" + kind, body, ADMIN), 202, Accepted.class)
                .id();
    }

    /** Opens a pull request, and tells Sluice. */
    public HostedPullRequest propose(HostedRepository repository, Map<String, String> files) {
        HostedPullRequest pr = repository.openPullRequest("change", files);
        deliver(pr.webhook("opened"));
        return pr;
    }

    public void deliver(Webhook webhook) {
        HttpResponse<String> answer = webhook.deliverTo(sluice.url());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
    }

    public List<RunList.Entry> runs(HostedRepository repository) {
        return read("/api/v1/runs?repository=" + repository.name(), RunList.class)
                .runs();
    }

    public RunId awaitRun(HostedRepository repository, String commit) {
        Predicate<RunList.Entry> ofCommit = run -> run.sha().value().equals(commit);
        return Await.until(
                        "a run of " + commit,
                        () -> runs(repository),
                        all -> all.stream().anyMatch(ofCommit))
                .stream()
                .filter(ofCommit)
                .findFirst()
                .orElseThrow()
                .id();
    }

    public RunView run(RunId id) {
        return read("/api/v1/runs/" + id, RunView.class);
    }

    /** The first attempt of a job, once it is known. */
    public RunView.Attempt attempt(RunId run, String job) {
        return Await.until("job " + job + " has an attempt", () -> firstAttempt(run, job), Optional::isPresent)
                .orElseThrow();
    }

    private Optional<RunView.Attempt> firstAttempt(RunId run, String job) {
        return run(run).cells().stream()
                .filter(cell -> cell.job().equals(job))
                .flatMap(cell -> cell.attempts().stream())
                .findFirst();
    }

    public HttpResponse<String> log(RunId run, String job, long offset) {
        return get("/api/v1/runs/" + run + "/logs/" + attempt(run, job).id() + "?offset=" + offset, ADMIN);
    }

    public HttpResponse<String> awaitLog(RunId run, String job, String text) {
        Await.until("the log holds " + text, () -> log(run, job, 0).body(), log -> log.contains(text));
        return log(run, job, 0);
    }

    public String wholeLog(RunId run, String job) {
        return Await.until("the log is complete", () -> log(run, job, 0), Site::isComplete)
                .body();
    }

    public static boolean isComplete(HttpResponse<String> log) {
        return log.headers().firstValue(RunView.LOG_COMPLETE_HEADER).equals(Optional.of("true"));
    }

    public HttpResponse<String> get(String path, String token) {
        return send(HttpRequest.newBuilder(sluice.url().resolve(path)), token);
    }

    public HttpResponse<String> post(String path, Object body, String token) {
        return send(
                HttpRequest.newBuilder(sluice.url().resolve(path))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body))),
                token);
    }

    /** An empty token sends none. */
    public static HttpResponse<String> send(HttpRequest.Builder request, String token) {
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    public static <T> T body(HttpResponse<String> answer, int status, Class<T> type) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        return Json.read(answer.body().getBytes(UTF_8), type);
    }

    public <T> T read(String path, Class<T> type) {
        return body(get(path, ADMIN), 200, type);
    }

    /** Lets a service log an error with this text, which a test provokes. */
    public void expectError(String text) {
        expectedErrors.add(text);
    }

    @Override
    public void close() throws IOException {
        try (downloads;
                github;
                sluice) {
            // A service may recover from a fault so well that no test sees it.
            for (String service : RunningSluice.SERVICES) {
                assertThat(sluice.log(service)
                                .lines()
                                .filter(line -> expectedErrors.stream().noneMatch(line::contains)))
                        .as(service + "'s log")
                        .noneMatch(line -> line.contains("\"level\":\"ERROR\""));
            }
        } finally {
            Folders.delete(folder);
        }
    }

    /** Gives test classes one site with the usual layout, and shows the services' logs when a test fails. */
    static final class Shared implements ParameterResolver, TestWatcher {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Site.class;
        }

        @Override
        public Site resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return store(context).computeIfAbsent(Site.class, type -> start(), Site.class);
        }

        @Override
        public void testFailed(ExtensionContext context, Throwable cause) {
            Site site = store(context).get(Site.class, Site.class);
            for (String service : site == null ? List.<String>of() : RunningSluice.SERVICES) {
                try {
                    System.err.println("--- " + service + "\n" + site.sluice.log(service));
                } catch (IOException e) {
                    cause.addSuppressed(e);
                }
            }
        }

        private static ExtensionContext.Store store(ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        }

        private static Site start() {
            try {
                return new Site(Site::usualLayout);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
