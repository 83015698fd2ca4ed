package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.embedded.Folders;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.github.GitHubFailure.NotFound;
import dev.sluice.github.GitHubFailure.Refused;
import dev.sluice.github.GitHubFailure.TryLater;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.github.Webhook;
import dev.sluice.settings.GitHubSettings;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.Settings;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class GitHubAppTest {
    private static final String TOKENS = "POST /app/installations/{installation_id}/access_tokens";
    private static final String REPOSITORY = "GET /repos/{owner}/{repo}";
    private static final String COMMENT = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
    private static final String ODD = "a b/c#d%2Fe+f&{g}?é";

    @Inject
    GitHubApp unconfigured;

    private Path folder;
    private StandInGitHub github;
    private HostedRepository hosted;
    private Repository rocket;
    private GitHubApp app;

    static class WithoutGitHub {
        @Produces
        Settings settings() {
            return settingsWith(Optional.empty());
        }
    }

    @BeforeEach
    void start() throws IOException {
        folder = Files.createTempDirectory("sluice-github");
        github = StandInGitHub.start(folder);
        hosted = github.createRepository(
                "acme/rocket", Map.of(".sluice/ci.yml", "on: manual", ".sluice/lib/x", "", ODD, "odd"));
        rocket = new Repository("acme/rocket", hosted.installation());
        app = new GitHubApp(settingsWith(Optional.of(new GitHubSettings(
                StandInGitHub.APP_ID,
                new SecretFile("key", github.privateKeyFile()),
                new SecretFile("secret", github.webhookSecretFile()),
                github.apiUrl(),
                github.webUrl()))));
    }

    @AfterEach
    void stop() throws IOException {
        github.close();
        Folders.delete(folder);
    }

    @Test
    void aServiceStartsWithoutGitHub() {
        assertThat(unconfigured.isConfigured()).isFalse();
        assertThatThrownBy(() -> unconfigured.installationOf("acme/rocket"))
                .isInstanceOf(Refused.class)
                .hasMessageContaining("github:");
    }

    @Test
    void aComparisonHasBothNamesOfARenameAndAdmitsWhenItMayBeCut() {
        RepositoryReader reader = app.reader(rocket);
        Sha base = new Sha(hosted.head("main"));
        Sha renamed = new Sha(hosted.commit("topic", Map.of("ci.yml", "on: manual"), Set.of(".sluice/ci.yml", ODD)));
        Sha wide = new Sha(hosted.forcePush("topic", base.value(), files(301)));

        assertThat(reader.changedBetween(base, renamed))
                .contains(new ChangedFiles(Set.of("ci.yml", ".sluice/ci.yml", ODD), 2, true, true));
        assertThat(reader.changedBetween(renamed, wide).orElseThrow())
                .extracting(ChangedFiles::count, ChangedFiles::complete, ChangedFiles::fastForward)
                .containsExactly(300, false, false);
        assertThat(reader.changedBetween(base, new Sha("1".repeat(40)))).isEmpty();
    }

    @Test
    void aPullRequestsFilesAreCompleteOnlyIfAsManyAsItSaid() {
        RepositoryReader reader = app.reader(rocket);
        HostedPullRequest hostedPull = hosted.openPullRequest("topic", files(301));
        PullRequest pull = reader.pullRequest(hostedPull.number());
        assertThat(reader.changedIn(pull)).isEqualTo(new ChangedFiles(files(301).keySet(), 301, true, false));

        hostedPull.push(Map.of(), Set.of("f0"));
        assertThat(reader.changedIn(pull).complete()).isFalse();

        hostedPull.push(files(3_001));
        assertThat(reader.changedIn(reader.pullRequest(pull.number())).complete())
                .isFalse();
    }

    @Test
    void aPermissionIsGitHubsOwnWordsAndAFailedLookUpIsNoAnswer() {
        RepositoryReader reader = app.reader(rocket);
        hosted.setRole("helper[bot]", "triage");

        assertThat(reader.permissionOf("helper[bot]")).isEqualTo(new Permission("read", "triage"));
        assertThat(reader.permissionOf("maintainer")).isEqualTo(new Permission("write", "maintain"));
        assertThat(Stream.of("stranger", "Copilot", "..", "a/b").map(reader::permissionOf))
                .containsOnly(new Permission("none", ""));
        github.failNext("GET /repos/{owner}/{repo}/collaborators/{username}/permission", new Fault.ServerError());
        assertThatThrownBy(() -> reader.permissionOf("maintainer")).isInstanceOf(GitHubFailure.TryLater.class);
    }

    @Test
    void listsRefsAndInstalledRepositories() {
        Sha tip = new Sha(hosted.head("main"));
        hosted.annotatedTag("v1", tip.value());
        hosted.openPullRequestFromFork("stranger", "topic", Map.of("a", "1"));
        HostedRepository other = github.createRepository("zeta/other", Map.of("a", "1"));

        assertThat(app.reader(rocket).branchesAndTags())
                .containsExactly(new Ref("refs/heads/main", tip), new Ref("refs/tags/v1", tip));
        assertThat(app.installedRepositories())
                .containsExactly(rocket, new Repository("zeta/other", other.installation()));
    }

    @Test
    void pagesThroughDeliveriesAndReadsOne() {
        Webhook oldest = hosted.pushWebhook("refs/heads/main");
        github.lose(oldest);
        IntStream.range(0, 100).forEach(number -> github.lose(github.webhook("ping", "{}")));

        HookDelivery.Page first = app.deliveries(Optional.empty());
        HookDelivery.Page second = app.deliveries(first.next());

        assertThat(first.deliveries()).hasSize(100);
        assertThat(second.next()).isEmpty();
        assertThat(second.deliveries()).extracting(HookDelivery::guid).containsExactly(oldest.id());
        HookDelivery.Payload payload = app.payloadOf(second.deliveries().get(0).id());
        assertThat(payload.event()).isEqualTo("push");
        assertThat(payload.json())
                .asString(java.nio.charset.StandardCharsets.UTF_8)
                .isEqualTo(oldest.body());
    }

    @Test
    void anExternalIdReadsBackAndAnotherAppsIsNone() {
        RunId run = RunId.random();
        assertThat(List.of(
                        ExternalId.ofPipeline(run), ExternalId.ofApproval(run), ExternalId.ofJob(run, "a/b:approval")))
                .allSatisfy(id -> assertThat(ExternalId.parse(id.toString())).contains(id));
        assertThat(Stream.of("", "42", run + "/", run + "x").flatMap(text -> ExternalId.parse(text).stream()))
                .isEmpty();
    }

    private static Map<String, String> files(int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(number -> "f" + number, number -> "text"));
    }

    @Test
    void findsTheInstallationAndTheRepository() {
        assertThat(app.installationOf("ACME/Rocket")).contains(hosted.installation());
        assertThat(app.installationOf("acme/none")).isEmpty();
        assertThat(app.reader(rocket).info()).isEqualTo(new RepositoryInfo(hosted.id(), "acme/rocket", "main"));
    }

    @Test
    void readsPullRequestsAndTellsAForks() {
        HostedPullRequest own = hosted.openPullRequest("topic", Map.of("a", "1", "b", "2"));
        own.addLabel("gpu");
        own.setDraft(true);
        HostedPullRequest foreign = hosted.openPullRequestFromFork("stranger", "topic", Map.of("a", "3"));
        foreign.close();
        var repo = new PullRequest.Repo(hosted.id());

        assertThat(app.reader(rocket).pullRequest(own.number()))
                .isEqualTo(new PullRequest(
                        1,
                        PullRequest.State.OPEN,
                        true,
                        List.of(new PullRequest.Label("gpu")),
                        new PullRequest.End(new Sha(own.head()), "topic", repo),
                        new PullRequest.End(main(), "main", repo),
                        2))
                .returns(false, PullRequest::isFromFork);
        assertThat(app.reader(rocket).pullRequest(foreign.number()))
                .returns(true, PullRequest::isFromFork)
                .returns(false, PullRequest::isOpen);
        assertThatThrownBy(() -> app.reader(rocket).pullRequest(3)).isInstanceOf(NotFound.class);
    }

    @Test
    void resolvesBranchesAndTagsButNothingThatCanNameAForksCode() {
        Sha branch = new Sha(hosted.commit("fix/#12%20+é", Map.of("a", "1")));
        hosted.annotatedTag("v1/rc#1", branch.value());
        HostedPullRequest fork = hosted.openPullRequestFromFork("stranger", "topic", Map.of("a", "3"));
        RepositoryReader reader = app.reader(rocket);

        assertThat(List.of("fix/#12%20+é", "refs/heads/fix/#12%20+é", "v1/rc#1", "refs/tags/v1/rc#1"))
                .allSatisfy(ref -> assertThat(reader.resolve(ref)).contains(branch));
        assertThat(List.of("fix", "no such", "", "refs/pull/1/head", "../pull/1/head", fork.head()))
                .allSatisfy(ref -> assertThat(reader.resolve(ref)).isEmpty());
        assertThat(reader.reaches(branch, main())).isTrue();
        assertThat(reader.reaches(branch, new Sha(fork.head()))).isFalse();
        assertThat(reader.reaches(branch, new Sha("1".repeat(40)))).isFalse();
    }

    @Test
    void listsFoldersAndReadsFilesAtACommit() {
        Sha before = main();
        Sha after = new Sha(hosted.commit("main", Map.of(".sluice/ci.yml", "x".repeat(1024 * 1024 + 1))));
        RepositoryReader reader = app.reader(rocket);

        assertThat(reader.list(".sluice", before))
                .extracting(FolderEntry::name, FolderEntry::isFile, FolderEntry::size)
                .containsExactly(tuple("ci.yml", true, 10L), tuple("lib", false, 0L));
        assertThat(reader.list("missing", before)).isEmpty();
        assertThat(reader.list(".sluice/ci.yml", before)).isEmpty();
        assertThat(reader.read(".sluice/ci.yml", before)).asString(UTF_8).isEqualTo("on: manual");
        assertThat(reader.read(ODD, before)).asString(UTF_8).isEqualTo("odd");
        assertThatThrownBy(() -> reader.read(".sluice/ci.yml", after))
                .isInstanceOf(Refused.class)
                .hasMessageContaining("1 MB");
        assertThatThrownBy(() -> reader.read(".sluice", before)).isInstanceOf(NotFound.class);
    }

    @Test
    void anAppThatIsNoLongerInstalledDoesNotLookLikeAnEmptyFolder() {
        assertThatThrownBy(() -> app.reader(new Repository("acme/rocket", 1L)).list(".sluice", main()))
                .isInstanceOf(NotFound.class);
    }

    @Test
    void aTokenIsNarrowedCachedAndRenewedWhenRejected() {
        app.reader(rocket).info();
        app.reader(rocket).info();
        github.revokeTokens();
        app.reader(rocket).info();

        assertThat(routes()).containsExactly(TOKENS, REPOSITORY, REPOSITORY, REPOSITORY, TOKENS, REPOSITORY);
        assertThat(github.calls().get(0).request())
                .contains("\"repositories\":[\"rocket\"]", "\"contents\":\"read\"")
                .doesNotContain("write");
    }

    @Test
    void gitGetsATokenThatOnlyReadsContents() {
        GitAccess access = app.gitAccess(rocket);
        assertThat(access.url()).isEqualTo(hosted.gitUrl());
        assertThat(access.toString()).doesNotContain(access.token());
        assertThat(github.calls().get(0).request()).contains("\"permissions\":{\"contents\":\"read\"}");
        app.forget(rocket, access);
        assertThat(app.gitAccess(rocket).token()).isNotEqualTo(access.token());
    }

    @Test
    void aPostIsNeverSentTwice() {
        HostedPullRequest pr = hosted.openPullRequest("topic", Map.of("a", "1"));
        Comments comments = app.comments(rocket);
        github.failNext(COMMENT, new Fault.ServerError());
        github.failNext(COMMENT, new Fault.LostReply());

        assertThatThrownBy(() -> comments.create(1, "502")).isInstanceOf(TryLater.class);
        assertThatThrownBy(() -> comments.create(1, "lost")).isInstanceOf(TryLater.class);
        github.revokeTokens();
        assertThatThrownBy(() -> comments.create(1, "401")).isInstanceOf(TryLater.class);
        assertThatThrownBy(() -> comments.create(1, ""))
                .isInstanceOf(Refused.class)
                .hasMessageContaining("blank");

        assertThat(routes()).containsExactly(TOKENS, COMMENT, COMMENT, COMMENT, TOKENS, COMMENT);
        assertThat(pr.comments()).extracting(PostedComment::body).containsExactly("lost");
    }

    @Test
    void aLimitedInstallationMakesNoCallsAndStopsNoOther() {
        HostedRepository other = github.createRepository("other/probe", Map.of("a", "1"));
        github.failNext(
                hosted, "GET /repos/{owner}/{repo}/contents/{path}", new Fault.RateLimit(Duration.ofMinutes(30)));

        assertThatThrownBy(() -> app.reader(rocket).list(".sluice", main()))
                .isInstanceOfSatisfying(
                        TryLater.class,
                        later -> assertThat(later.notBefore())
                                .isAfter(Instant.now().plusSeconds(900)));
        assertThatThrownBy(() -> app.reader(rocket).info()).isInstanceOf(TryLater.class);
        assertThat(routes()).doesNotContain(REPOSITORY);
        assertThat(app.reader(new Repository(other.name(), other.installation()))
                        .info()
                        .id())
                .isEqualTo(other.id());
    }

    @Test
    void findsItsOwnCommentOnALaterPageAndNoPersonsCopy() {
        HostedPullRequest pr = hosted.openPullRequest("topic", Map.of("a", "1"));
        for (int i = 0; i < 205; i++) {
            pr.comment("someone", "<!-- mark --> " + i);
        }
        assertThat(app.comments(rocket).findOwn(1, "<!-- mark -->")).isEmpty();
        long own = app.comments(rocket).create(1, "<!-- mark --> mine");
        assertThat(app.comments(rocket).findOwn(1, "<!-- mark -->")).contains(own);
    }

    private Sha main() {
        return new Sha(hosted.head("main"));
    }

    private List<String> routes() {
        return github.calls().stream().map(Call::route).toList();
    }

    private static Settings settingsWith(Optional<GitHubSettings> github) {
        return new Settings(
                Optional.empty(), github, List.of(), Map.of(), List.of(), Settings.DEFAULT_RETENTION, Optional.empty());
    }
}
