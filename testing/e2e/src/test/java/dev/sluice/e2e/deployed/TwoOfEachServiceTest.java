package dev.sluice.e2e.deployed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.api.CacheList;
import dev.sluice.api.RunList;
import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunId;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;

/** The first test counts connections before artifacts add theirs, and the one that stops instances comes last. */
@EnabledIf("dev.sluice.e2e.deployed.Installation#isExpected")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoOfEachServiceTest {
    private static final int PULL_REQUESTS = 4;
    private static final int LARGE_LOG_LINES = 60_000;

    /** The provisioner's and the scheduler's. */
    private static final long CONNECTIONS_OF_THE_OWNERS = 2;

    @TempDir
    static Path folder;

    private static Installation site;

    @RegisterExtension
    static final TestWatcher SHOW_LOGS = new TestWatcher() {
        @Override
        public void testFailed(ExtensionContext context, Throwable cause) {
            for (Instance instance : site.everStarted()) {
                try {
                    System.err.println(
                            "--- " + instance.name() + "\n" + instance.command().output());
                } catch (IOException e) {
                    cause.addSuppressed(e);
                }
            }
        }
    };

    @BeforeAll
    static void start() throws Exception {
        site = new Installation(folder);
        site.start();
    }

    @AfterAll
    static void stop() throws Exception {
        site.close();
    }

    @Test
    @Order(1)
    void racingWebhooksRunEachHeadOnceWithOneCheckAndCommentAndNeverTwoOfAGroupTogether() throws Exception {
        HostedRepository repository =
                site.github.createRepository("acme/racing", Map.of(".sluice/ci.yml", """
                on: pull_request
                concurrency: pinned
                jobs: {alone: {steps: [{run: mkdir %1$s && sleep 0.3 && rmdir %1$s}]}}
                """.formatted(
                                site.desk.home().resolve("group.busy"))));
        List<HostedPullRequest> pulls = new ArrayList<>();
        List<Webhook> webhooks = new ArrayList<>();
        for (int n = 0; n < PULL_REQUESTS; n++) {
            HostedPullRequest pull = repository.openPullRequest("change-" + n, Map.of("a", "first " + n));
            webhooks.add(pull.webhook("opened"));
            pull.push(Map.of("a", "second " + n));
            webhooks.add(pull.webhook("synchronize"));
            pulls.add(pull);
        }
        List<Callable<Integer>> deliveries = webhooks.stream()
                .flatMap(webhook -> site.both(Part.ADMISSION).stream()
                        .<Callable<Integer>>map(admission ->
                                () -> webhook.deliverTo(admission.api().url()).statusCode()))
                .toList();

        ExecutorService senders = Executors.newCachedThreadPool();
        try {
            for (Future<Integer> status : senders.invokeAll(deliveries)) {
                assertThat(status.get()).isEqualTo(202);
            }
        } finally {
            senders.shutdown();
        }

        pulls.forEach(pull -> awaitGreen(repository, pull));
        assertThat(runs(repository)).hasSize(PULL_REQUESTS);
        pulls.forEach(pull -> assertReportedOnce(repository, pull));
        assertOnlyOwnersHaveConnected("ruby", site.ruby);
        assertOnlyOwnersHaveConnected("desk", site.desk);
        assertNoErrorWasLogged();
    }

    @Test
    void whatAJobLeavesReachesAJobOnAnotherClusterAndIsServedByEitherReporter() throws Exception {
        HostedRepository repository = repository("acme/results", """
                build:
                  runs-on: desk
                  secrets: [LICENCE]
                  artifacts: [tool]
                  steps: [{name: Make, run: 'seq %d; echo "licence of ${#LICENCE} letters" > tool'}]
                test:
                  runs-on: ruby
                  needs: [build]
                  download: [build]
                  junit: [report.xml]
                  steps:
                    - run: cat tool; echo '<testsuite><testcase name="sums"/></testsuite>' > report.xml
                """.formatted(LARGE_LOG_LINES));
        HostedPullRequest pull = propose(repository);
        Check check = awaitGreen(repository, pull);
        RunId run = awaitRun(repository);
        AttemptId build = awaitCollected(run, "build");
        AttemptId test = awaitCollected(run, "test");
        String tool = "licence of " + Installation.JOB_SECRET.length() + " letters\n";
        String largeLog = IntStream.rangeClosed(1, LARGE_LOG_LINES)
                .mapToObj(line -> line + "\n")
                .collect(Collectors.joining("", "==> Make\n", ""));
        URI link = URI.create(check.detailsUrl());
        String session = signIn(site.instance(Part.REPORTER, 0).api());

        for (Instance reporter : site.both(Part.REPORTER)) {
            Endpoint api = reporter.api();
            assertThat(wholeLog(api, build)).isEqualTo(largeLog);
            assertThat(wholeLog(api, test)).contains(tool);
            assertThat(api.text("/api/v1/runs/" + run + "/artifacts/" + build + "/tool"))
                    .isEqualTo(tool);
            assertThat(api.read("/api/v1/runs/" + run + "/tests", TestList.class)
                            .counts())
                    .containsExactly(new TestList.Counts(test, 1, 0, 0, 0));
            assertThat(Endpoint.send(api.request(link.getPath() + "?" + link.getRawQuery()))
                            .body())
                    .contains("acme/results");
            assertThat(Endpoint.send(api.request(link.getPath()).header("Cookie", session))
                            .body())
                    .contains("acme/results");
            assertThat(Endpoint.send(api.request(link.getPath())).body()).doesNotContain("acme/results");
            assertThat(reporter.data()).isEmptyDirectory();
        }
        assertThat(link).hasPort(site.frontDoor().url().getPort());
        assertReportedOnce(repository, pull);
        assertNoErrorWasLogged();
    }

    @Test
    void aToolchainIsBuiltOnceForRacingRunsAndEvictedThroughTheProvisionerThatStandsBy() {
        Path builds = site.desk.home().resolve("builds");
        HostedRepository repository =
                site.github.createRepository("acme/toolchain", Map.of(".sluice/ci.yml", """
                on: pull_request
                toolchains:
                  mpi: {version: "5.0", build: {run: 'echo built | tee -a %s > "$SLUICE_PREFIX/lib"'}}
                jobs:
                  unit: {runs-on: desk, toolchains: [mpi], steps: [{run: 'grep built "$MPI_PATH/lib"'}]}
                """.formatted(builds)));
        List<HostedPullRequest> pulls = List.of(propose(repository, "one"), propose(repository, "two"));
        pulls.forEach(pull -> awaitGreen(repository, pull));
        assertThat(builds).hasContent("built");

        int owner = site.instance(Part.PROVISIONER, 0).roles().contains("desk=owner") ? 0 : 1;
        Endpoint standby = site.instance(Part.PROVISIONER, 1 - owner).api();
        Supplier<List<CacheList.Entry>> cache =
                () -> standby.read("/api/v1/cache", CacheList.class).entries();
        String id = Await.until(
                        "the leases end", cache, all -> all.get(0).leases().isEmpty())
                .get(0)
                .id();
        assertThat(standby.call(standby.request("/api/v1/cache/" + id).DELETE()).statusCode())
                .isEqualTo(204);
        Await.until("the owner has removed it", cache, List::isEmpty);
    }

    @Test
    void theFrontDoorReachesThreeServicesAndHidesWhatIsTheirOwn() {
        Endpoint door = site.frontDoor();
        assertThat(door.text("/api/v1/cache")).contains("entries");
        assertThat(door.text("/api/v1/status")).contains("reporter");
        assertThat(site.github
                        .webhook("ping", "{}")
                        .withSignature("sha256=00")
                        .deliverTo(door.url())
                        .statusCode())
                .isEqualTo(401);
        for (String path : List.of("/q/metrics", "/q/health/ready", "/internal/attempts/a/artifacts")) {
            assertThat(site.instance(Part.REPORTER, 0).api().get(path).statusCode())
                    .isNotEqualTo(404);
            assertThat(door.get(path).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void noServiceCanOpenTheDatabaseOfAnother() {
        assertThatThrownBy(() ->
                        site.database(Part.SCHEDULER, Part.ADMISSION).connect().close())
                .hasMessageContaining("permission denied");
    }

    @Test
    void serveNamesTheVariablesThatAreMissingAndTheServicesThatThereAre() throws Exception {
        SluiceCommand.Result bare = SluiceCommand.run(folder, "serve", "scheduler");
        SluiceCommand.Result unknown = SluiceCommand.run(folder, "serve", "kafka");

        assertThat(bare.err()).contains("scheduler needs SLUICE_CONFIG", "QUARKUS_DATASOURCE_PASSWORD");
        assertThat(unknown.err()).contains("'kafka' is not a service", "reporter, front-door");
        assertThat(List.of(bare.status(), unknown.status())).containsOnly(2);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aRunOutlivesOneInstanceOfEachServiceAndAFrozenOwnerWithEveryStepRunOnce() throws Exception {
        Instance first = site.instance(Part.SCHEDULER, 0);
        Instance second = site.instance(Part.SCHEDULER, 1);
        AttemptId stuck = queueOnTheDeadCluster();
        HostedRepository repository =
                repository("acme/outlives", inThreeActs("ruby", site.ruby) + inThreeActs("desk", site.desk) + """
                last:
                  runs-on: ruby
                  needs: [ruby, desk]
                  download: [ruby, desk]
                  steps: [{name: Join, run: cat ruby.out desk.out}]
                """);
        HostedPullRequest pull = propose(repository);
        RunId run = awaitRun(repository);
        awaitLog(run, "ruby", "before");
        awaitLog(run, "desk", "before");
        first.awaitRoles("dead=owner ruby=owner");
        second.awaitRoles("dead=standby desk=owner ruby=standby");
        long connections = site.ruby.connectionsSoFar();
        int owner = site.instance(Part.PROVISIONER, 0).roles().contains("ruby=owner") ? 0 : 1;

        site.instance(Part.ADMISSION, 0).signal("TERM");
        site.instance(Part.PROVISIONER, owner).signal("KILL");
        site.instance(Part.REPORTER, 0).signal("KILL");
        first.signal("KILL");
        cue(site.ruby, "alone");
        second.awaitRoles("dead=owner desk=owner ruby=owner");
        site.instance(Part.PROVISIONER, 1 - owner).awaitRoles("desk=owner ruby=owner");
        assertThat(site.instance(Part.ADMISSION, 0).command().result().out()).contains("sluice-admission stopped");
        Instance misnamed = site.serve(Part.SCHEDULER, 2, "rubi");
        Instance standby = site.serve(Part.SCHEDULER, 0, "");
        awaitLog(run, "ruby", "unwatched");
        standby.awaitRoles("dead=standby desk=standby ruby=standby");
        assertThat(misnamed.command().result().status()).isNotZero();
        assertThat(misnamed.command().output()).contains("SLUICE_CLUSTERS names 'rubi'");
        assertThat(site.ruby.connectionsSoFar()).isEqualTo(connections + CONNECTIONS_OF_THE_OWNERS);

        second.signal("STOP");
        site.desk.stop();
        cue(site.desk, "alone");
        site.desk.start();
        standby.awaitRoles("dead=owner desk=owner ruby=owner");
        awaitLog(run, "desk", "unwatched");
        second.signal("CONT");
        second.awaitRoles("dead=standby desk=standby ruby=standby");

        cue(site.ruby, "end");
        cue(site.desk, "end");
        HostedRepository later = repository("acme/later", "unit: {runs-on: desk, steps: [{run: 'true'}]}");
        HostedPullRequest laterPull = propose(later);
        awaitGreen(repository, pull);
        awaitGreen(later, laterPull);
        for (String job : List.of("ruby", "desk")) {
            assertThat(wholeLog(site.frontDoor(), awaitCollected(run, job)))
                    .isEqualTo("==> Test\nbefore\nunwatched\nafter\n");
        }
        assertThat(wholeLog(site.frontDoor(), awaitCollected(run, "last")))
                .isEqualTo("==> Join\nfrom ruby\nfrom desk\n");
        assertThat(site.ruby.home().resolve("runs")).hasContent("ran");
        assertThat(site.desk.home().resolve("runs")).hasContent("ran");
        assertReportedOnce(repository, pull);
        assertThat(site.ruby.connectionsSoFar())
                .as("the last owner adds one, and one for artifacts")
                .isEqualTo(connections + CONNECTIONS_OF_THE_OWNERS + 2);
        assertThat(site.topics.all(AttemptFinished.class, end -> end.attempt().equals(stuck)))
                .isEmpty();
    }

    private static String inThreeActs(String cluster, Sshd login) {
        return """
                %1$s:
                  runs-on: %1$s
                  artifacts: [%1$s.out]
                  steps:
                    - name: Test
                      run: |
                        cue() { for _ in {1..3000}; do [[ -e %2$s/$1 ]] && return; sleep 0.1; done; return 1; }
                        echo ran >>%2$s/runs
                        echo before; cue alone
                        echo unwatched; cue end
                        echo after; echo from %1$s >%1$s.out
                """.formatted(cluster, login.home());
    }

    private static void cue(Sshd login, String name) throws IOException {
        Files.createFile(login.home().resolve(name));
    }

    /** No provisioner is given that cluster, so the test says that the workspace is ready. */
    private static AttemptId queueOnTheDeadCluster() {
        HostedRepository repository = repository("acme/stuck", "unit: {runs-on: dead, steps: [{run: 'true'}]}");
        propose(repository);
        RunId run = awaitRun(repository);
        AttemptId id = site.topics
                .await(
                        AttemptRequested.class,
                        request -> request.attempt().run().equals(run))
                .attempt();
        site.topics.publish(new WorkspaceReady(id, "/apps/sluice/w", "/apps/sluice/w/.sluice", Map.of(), List.of()));
        return id;
    }

    private static HostedRepository repository(String name, String jobs) {
        return site.github.createRepository(
                name, Map.of(".sluice/ci.yml", "on: pull_request\njobs:\n" + jobs.indent(2)));
    }

    private static HostedPullRequest propose(HostedRepository repository) {
        return propose(repository, "change");
    }

    private static HostedPullRequest propose(HostedRepository repository, String branch) {
        HostedPullRequest pull = repository.openPullRequest(branch, Map.of("a", branch));
        assertThat(pull.webhook("opened").deliverTo(site.frontDoor().url()).statusCode())
                .isEqualTo(202);
        return pull;
    }

    private static Check awaitGreen(HostedRepository repository, HostedPullRequest pull) {
        Check check = repository.awaitCompleted(pull.head(), "ci");
        assertThat(check.conclusion()).as(check.summary()).isEqualTo("success");
        return check;
    }

    private static void assertReportedOnce(HostedRepository repository, HostedPullRequest pull) {
        pull.awaitComment(comment -> !comment.body().contains("Under way"));
        assertThat(pull.comments()).hasSize(1);
        assertThat(repository.checks(pull.head())).map(Check::name).doesNotHaveDuplicates();
    }

    /** An owner that was starved while all were starting may have handed over, so terms are counted. */
    private static void assertOnlyOwnersHaveConnected(String cluster, Sshd login) throws IOException {
        long terms = 0;
        for (Instance instance : site.everStarted()) {
            terms += instance.command()
                    .output()
                    .lines()
                    .filter(line -> line.contains("Serving " + cluster))
                    .count();
        }
        assertThat(login.connectionsSoFar()).as(cluster).isBetween(CONNECTIONS_OF_THE_OWNERS, terms);
    }

    /** A service may recover from a fault so well that no test sees it. */
    private static void assertNoErrorWasLogged() throws IOException {
        for (Instance instance : site.everStarted()) {
            assertThat(instance.command().output()).as(instance.name()).doesNotContainPattern("\\bERROR\\b");
        }
    }

    private static String signIn(Endpoint reporter) {
        HttpResponse<String> answer =
                Endpoint.send(reporter.request("/sign-in").POST(BodyPublishers.ofString("token=" + reporter.token())));
        return answer.headers().firstValue("Set-Cookie").orElseThrow().split(";", -1)[0];
    }

    private static List<RunList.Entry> runs(HostedRepository repository) {
        return site.frontDoor()
                .read("/api/v1/runs?repository=" + repository.name(), RunList.class)
                .runs();
    }

    private static RunId awaitRun(HostedRepository repository) {
        return Await.until("a run of " + repository.name(), () -> runs(repository), runs -> !runs.isEmpty())
                .get(0)
                .id();
    }

    private static List<RunView.Attempt> attempts(RunId run, String job) {
        return site.frontDoor().read("/api/v1/runs/" + run, RunView.class).cells().stream()
                .filter(cell -> cell.job().equals(job))
                .flatMap(cell -> cell.attempts().stream())
                .toList();
    }

    /** The job's only attempt. */
    private static AttemptId awaitCollected(RunId run, String job) {
        List<RunView.Attempt> attempts = Await.until(
                job + " is collected",
                () -> attempts(run, job),
                all -> all.stream().anyMatch(RunView.Attempt::collected));
        assertThat(attempts).hasSize(1);
        return attempts.get(0).id();
    }

    private static void awaitLog(RunId run, String job, String text) {
        AttemptId id = Await.until(job + " has an attempt", () -> attempts(run, job), all -> !all.isEmpty())
                .get(0)
                .id();
        Await.until(
                "the log of " + job + " holds " + text,
                () -> log(site.frontDoor(), id).body(),
                log -> log.contains(text));
    }

    private static String wholeLog(Endpoint reporter, AttemptId id) {
        return Await.until(
                        "the log is complete",
                        () -> log(reporter, id),
                        log -> log.headers()
                                .firstValue(RunView.LOG_COMPLETE_HEADER)
                                .equals(Optional.of("true")))
                .body();
    }

    private static HttpResponse<String> log(Endpoint reporter, AttemptId id) {
        return reporter.get("/api/v1/runs/" + id.run() + "/logs/" + id);
    }
}
