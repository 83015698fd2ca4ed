package dev.sluice.e2e.github;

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
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * One installation for all these tests: the package, the stand-in GitHub and the lab's clusters. It serves acme/* on
 * Slurm. For tests that are not about Slurm it serves quick/* and guarded/* on a host, where jobs start sooner.
 */
final class Site implements AutoCloseable {
    static final String ADMIN = "the-admin-token-of-these-tests-0123456789";
    static final String READER = "the-reader-token-of-these-tests-0123456789";

    /** The reader's token sees only this repository. */
    static final String READABLE = "acme/readable";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final LabCluster alpha = SlurmLab.get().alpha();
    final LabCluster beta = SlurmLab.get().beta();
    final DownloadSite downloads = new DownloadSite();
    final StandInGitHub github;
    final RunningSluice sluice;
    private final Path folder = Files.createTempDirectory("sluice-e2e");

    private Site() throws IOException, InterruptedException {
        github = StandInGitHub.start(Files.createDirectory(folder.resolve("github")));
        Files.writeString(folder.resolve("admin.token"), ADMIN);
        Files.writeString(folder.resolve("reader.token"), READER);
        int port = RunningSluice.freePort();
        String access = """
                public-url: http://127.0.0.1:%s
                api-tokens:
                  ops: {token-file: admin.token, role: admin}
                  viewer: {token-file: reader.token, role: read, repositories: [%s]}
                repositories:
                  acme/*: {clusters: [alpha, beta], download-from: ["%s"]}
                  quick/*: {clusters: [host, beta], kafka-requests: true}
                  guarded/*: {clusters: [host], pipelines-from: default-branch}
                """.formatted(port, READABLE, downloads.url("/pub/"));
        String clusters = "clusters:\n" + alpha.yaml() + beta.yaml() + """
            allow: {max-nodes: 2}
          host: {type: host, root: %s, slots: 8, forks-share-account: true}
        """.formatted(folder.resolve("host"));
        Path settings = Files.writeString(folder.resolve("sluice.yml"), github.settings() + access + clusters);
        sluice = RunningSluice.start(settings, folder.resolve("data"), port);
    }

    /** A repository whose one pipeline, ci, has these jobs and runs for pull requests and by hand. */
    HostedRepository repository(String name, String jobs) {
        return github.createRepository(name, pipeline(jobs));
    }

    static Map<String, String> pipeline(String jobs) {
        return Map.of(".sluice/ci.yml", "on:\n  pull_request:\n  manual:\njobs:\n" + jobs.indent(2));
    }

    /** A pipeline with one job, unit, that passes. */
    static String passing(String head) {
        return head + "\njobs: {unit: {steps: [{name: Unit, run: 'true'}]}}\n";
    }

    /** The run behind the first check of that name to reach the conclusion. */
    RunView awaitCheck(HostedRepository repository, String commit, String check, String conclusion) {
        return runOf(repository.awaitCheck(commit, check, state -> conclusion.equals(state.conclusion())));
    }

    RunView runOf(Check check) {
        return run(new RunId(check.externalId().substring(0, 12)));
    }

    RunId request(String kind, Map<String, ?> body) {
        return body(post("/api/v1/requests/" + kind, body, ADMIN), 202, Accepted.class)
                .id();
    }

    /** Opens a pull request, and tells Sluice. */
    HostedPullRequest propose(HostedRepository repository, Map<String, String> files) {
        HostedPullRequest pr = repository.openPullRequest("change", files);
        deliver(pr.webhook("opened"));
        return pr;
    }

    void deliver(Webhook webhook) {
        HttpResponse<String> answer = webhook.deliverTo(sluice.url());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
    }

    List<RunList.Entry> runs(HostedRepository repository) {
        return read("/api/v1/runs?repository=" + repository.name(), RunList.class)
                .runs();
    }

    RunId awaitRun(HostedRepository repository, String commit) {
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

    RunView run(RunId id) {
        return read("/api/v1/runs/" + id, RunView.class);
    }

    /** The first attempt of a job, once it is known. */
    RunView.Attempt attempt(RunId run, String job) {
        return Await.until("job " + job + " has an attempt", () -> firstAttempt(run, job), Optional::isPresent)
                .orElseThrow();
    }

    private Optional<RunView.Attempt> firstAttempt(RunId run, String job) {
        return run(run).cells().stream()
                .filter(cell -> cell.job().equals(job))
                .flatMap(cell -> cell.attempts().stream())
                .findFirst();
    }

    HttpResponse<String> log(RunId run, String job, long offset) {
        return get("/api/v1/runs/" + run + "/logs/" + attempt(run, job).id() + "?offset=" + offset, ADMIN);
    }

    HttpResponse<String> awaitLog(RunId run, String job, String text) {
        Await.until("the log holds " + text, () -> log(run, job, 0).body(), log -> log.contains(text));
        return log(run, job, 0);
    }

    String wholeLog(RunId run, String job) {
        return Await.until("the log is complete", () -> log(run, job, 0), Site::isComplete)
                .body();
    }

    static boolean isComplete(HttpResponse<String> log) {
        return log.headers().firstValue(RunView.LOG_COMPLETE_HEADER).equals(Optional.of("true"));
    }

    HttpResponse<String> get(String path, String token) {
        return send(HttpRequest.newBuilder(sluice.url().resolve(path)), token);
    }

    HttpResponse<String> post(String path, Object body, String token) {
        return send(
                HttpRequest.newBuilder(sluice.url().resolve(path))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body))),
                token);
    }

    /** An empty token sends none. */
    static HttpResponse<String> send(HttpRequest.Builder request, String token) {
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    static <T> T body(HttpResponse<String> answer, int status, Class<T> type) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        return Json.read(answer.body().getBytes(UTF_8), type);
    }

    <T> T read(String path, Class<T> type) {
        return body(get(path, ADMIN), 200, type);
    }

    @Override
    public void close() throws IOException {
        try (downloads;
                github;
                sluice) {
            // A service may recover from a fault so well that no test sees it.
            for (String service : RunningSluice.SERVICES) {
                assertThat(sluice.log(service)).as(service + "'s log").doesNotContain("\"level\":\"ERROR\"");
            }
        } finally {
            Folders.delete(folder);
        }
    }

    /** Gives test classes the one site, and shows the services' logs when a test fails. */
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
                return new Site();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
