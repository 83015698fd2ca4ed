package dev.sluice.e2e.github;

import static dev.sluice.e2e.site.Site.passing;
import static dev.sluice.kit.github.HostedRepository.MAINTAINER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.api.Problem;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.Call;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

@OnTheSite
class TrustTest {
    private static final String CI = ".sluice/ci.yml";
    private static final String PERMISSION = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
    private static final String QUICK = "unit: {steps: [{name: Unit, run: 'true'}]}";
    private static final Map<String, String> CHANGE = Map.of("kernel.cu", "faster");

    private final Site site;

    TrustTest(Site site) {
        this.site = site;
    }

    @Test
    void aForkRunsOnceItsCommitIsApprovedAndAPushVoidsThat() {
        HostedRepository repository = site.repository("quick/forked", QUICK);
        HostedPullRequest pr = fork(repository, CHANGE);
        String first = pr.head();
        Check asking = awaitAsking(repository, first, "ci");
        assertThat(asking.summary()).contains("/sluice approve " + first);

        site.deliver(pr.commentWebhook("visitor", "/sluice approve " + first));
        pr.awaitComment(comment -> comment.body().contains("visitor may not approve"));
        assertThat(repository.checks(first)).containsExactly(asking);
        site.deliver(pr.commentWebhook(MAINTAINER, "/sluice approve " + first));
        site.awaitCheck(repository, first, "ci", "success");

        String second = pr.push(Map.of("kernel.cu", "unread"));
        site.deliver(pr.webhook("synchronize"));
        Check askingAgain = awaitAsking(repository, second, "ci");
        site.deliver(pr.commentWebhook(MAINTAINER, "/sluice approve " + first));
        pr.awaitComment(comment -> comment.body().contains("is not the head"));
        assertThat(site.runOf(askingAgain).approvalRole()).isEqualTo("write");

        site.deliver(repository.click(askingAgain, "Approve", MAINTAINER));
        site.awaitCheck(repository, second, "ci", "success");
    }

    @Test
    void aForkAndAGuardedRepositoryRunTheDefaultBranchsPipelineAndControlFolder() {
        Map<String, String> official = Map.of(CI, """
                on: {pull_request: }
                jobs: {unit: {steps: [{name: Say, run: 'echo "$(cat "$SLUICE_CONTROL/word") and $(cat .sluice/word)"'}]}}
                """, ".sluice/word", "official");
        Map<String, String> tampered = Map.of(CI, passing("on: {pull_request: }"), ".sluice/word", "tampered");
        HostedRepository open = site.github.createRepository("quick/control", official);
        HostedRepository guarded = site.github.createRepository("guarded/control", official);
        HostedPullRequest foreign = fork(open, tampered);
        HostedPullRequest own = site.propose(guarded, tampered);

        site.deliver(open.click(awaitAsking(open, foreign.head(), "ci"), "Approve", MAINTAINER));

        assertThat(List.of(
                        site.awaitCheck(open, foreign.head(), "ci", "success"),
                        site.awaitCheck(guarded, own.head(), "ci", "success")))
                .allSatisfy(run -> assertThat(site.wholeLog(run.id(), "unit")).contains("official and tampered"));
    }

    @Test
    void aForksCommitNamedThroughRestIsStillForkCode() {
        HostedRepository repository = site.repository("quick/smuggled", QUICK);
        String commit =
                repository.openPullRequestFromFork("visitor", "change", CHANGE).head();

        RunId run = site.request("run", Map.of("repository", repository.name(), "pipeline", "ci", "sha", commit));

        assertThat(awaitAsking(repository, commit, "ci (manual)").summary()).contains("/api/v1/requests/approve");
        site.request("approve", Map.of("run", run));
        assertThat(site.awaitCheck(repository, commit, "ci (manual)", "success").id())
                .isEqualTo(run);
    }

    @Test
    void theApprovalGateTakesItsRoleAndTheTrailSaysWhoDidWhat() {
        HostedRepository repository = site.github.createRepository(
                "quick/gated", Map.of(CI, passing("on: {pull_request: }\napproval: {role: admin}")));
        repository.setRole("owner", "admin");
        HostedPullRequest pr = site.propose(repository, Map.of(CI, passing("on: {pull_request: }")));
        Check asking = awaitAsking(repository, pr.head(), "ci");

        site.deliver(repository.click(asking, "Approve", MAINTAINER));
        pr.awaitComment(comment -> comment.body().contains("that takes the role admin"));
        site.deliver(repository.click(asking, "Approve", "owner"));
        site.awaitCheck(repository, pr.head(), "ci", "success");

        JsonNode trail = Site.body(
                site.get("/api/v1/requests/audit?repository=" + repository.name(), Site.ADMIN), 200, JsonNode.class);
        assertThat(trail.path("entries")
                        .valueStream()
                        .map(entry -> entry.path("actor").asText() + " "
                                + entry.path("deed").asText()))
                .containsExactly("owner approve", "maintainer refused", "maintainer run");
    }

    @Test
    void aFailedPermissionLookUpIsTriedAgainAndAllowsNothing() {
        HostedRepository repository =
                site.github.createRepository("quick/look-up", Map.of(CI, passing("on: {manual: }")));
        HostedPullRequest pr = repository.openPullRequest("change", CHANGE);
        site.github.failNext(repository, PERMISSION, new Fault.ServerError());

        site.deliver(pr.commentWebhook("visitor", "/sluice run"));

        pr.awaitComment(comment -> comment.body().contains("visitor may not"));
        assertThat(site.github.calls())
                .filteredOn(
                        call -> call.route().equals(PERMISSION) && call.path().contains(repository.name()))
                .extracting(Call::status)
                .containsExactly(502, 200);
        assertThat(site.runs(repository)).isEmpty();
    }

    @Test
    void theOperatorsLimitsHoldAfterExpansion() {
        HostedRepository repository = site.github.createRepository("quick/greedy", Map.of(CI, """
                on: {pull_request: {inputs: {nodes: 3}}, manual: }
                inputs: {nodes: {type: number, default: 1}, where: {default: beta}}
                jobs:
                  wide:
                    runs-on: ${{ inputs.where }}
                    slurm: {nodes: "${{ inputs.nodes }}"}
                    steps: [{name: Unit, run: "true"}]
                """));
        HostedPullRequest pr = site.propose(repository, CHANGE);
        var elsewhere = Map.of("repository", repository.name(), "pipeline", "ci", "inputs", Map.of("where", "alpha"));

        assertThat(site.awaitCheck(repository, pr.head(), "ci", "failure").reason())
                .contains("max-nodes");
        assertThat(Site.body(site.post("/api/v1/requests/run", elsewhere, Site.ADMIN), 422, Problem.class)
                        .detail())
                .contains("may use no cluster", "alpha");
    }

    @Test
    void noPartialCustomOrSkippedRunTurnsARequiredCheckGreen() {
        HostedRepository repository = site.github.createRepository("quick/required", Map.of(CI, """
                on: {pull_request: , manual: }
                inputs: {status: {default: "1"}}
                jobs:
                  lint: {steps: [{name: Lint, run: "true"}]}
                  build: {steps: [{name: Compile, kind: build, run: 'exit "$INPUT_STATUS"'}]}
                  test: {needs: [build], steps: [{name: Unit, run: "true"}]}
                """));
        HostedPullRequest pr = site.propose(repository, CHANGE);
        site.awaitCheck(repository, pr.head(), "ci", "failure");
        assertThat(repository.awaitCompleted(pr.head(), "ci / test").conclusion())
                .isEqualTo("cancelled");

        site.request("run", Map.of("repository", repository.name(), "pipeline", "ci", "ref", "change", "jobs", "lint"));
        assertThat(site.awaitCheck(repository, pr.head(), "ci (manual)", "success")
                        .cells())
                .hasSize(1);
        site.deliver(pr.commentWebhook(MAINTAINER, "/sluice run status=0"));
        site.awaitCheck(repository, pr.head(), "ci (manual) / test", "success");
        pr.awaitComment(comment -> comment.body().contains("`ci (manual)`: Passed"));

        assertThat(repository.checks(pr.head()))
                .filteredOn(check -> Set.of("ci", "ci / test").contains(check.name()))
                .extracting(Check::name, Check::conclusion)
                .containsExactly(tuple("ci", "failure"), tuple("ci / test", "cancelled"));
        assertThat(pr.comments()).anyMatch(comment -> comment.body().contains("`ci`: Build failed"));
    }

    private HostedPullRequest fork(HostedRepository repository, Map<String, String> files) {
        HostedPullRequest pr = repository.openPullRequestFromFork("visitor", "change", files);
        site.deliver(pr.webhook("opened"));
        return pr;
    }

    private static Check awaitAsking(HostedRepository repository, String commit, String name) {
        Check check = repository.awaitCompleted(commit, name);
        assertThat(check.conclusion()).as(check.summary()).isEqualTo("action_required");
        return check;
    }
}
