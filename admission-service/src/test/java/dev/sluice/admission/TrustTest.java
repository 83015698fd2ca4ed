package dev.sluice.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.admission.rest.RequestsResource;
import dev.sluice.admission.trust.Audit;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Json;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.github.Button;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TrustTest extends AdmissionFixture {
    private static final String MAINTAINER = HostedRepository.MAINTAINER;
    private static final Map<String, String> OWN_STEPS =
            Map.of(".sluice/gpu.yml", PIPELINE.replace("./test", "./mine"));

    private HostedPullRequest fork(HostedRepository repository) {
        HostedPullRequest pull = repository.openPullRequestFromFork("stranger", "work", OWN_STEPS);
        deliver(pull.webhook("opened"));
        return pull;
    }

    private void assertRunsTheDefaultBranchsPipeline(HostedRepository repository, String commit, Trust trust) {
        AttemptSpec spec = attempt(newest(repository), 0).spec();
        assertThat(spec.trust()).isEqualTo(trust);
        assertThat(spec.source().sha().value()).isEqualTo(commit);
        assertThat(spec.source().controlSha().value()).isEqualTo(repository.head("main"));
        assertThat(spec.work().steps().get(0).run()).isEqualTo("./test");
    }

    @Test
    void aForkRunsOnlyOnceAWriterHasNamedItsWholeCommit() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = fork(repository);
        deliver(pull.commentWebhook("stranger", "/sluice approve " + pull.head()));
        deliver(pull.commentWebhook(MAINTAINER, "/sluice approve " + pull.head().substring(0, 12)));
        deliver(pull.commentWebhook(MAINTAINER, "/sluice run"));
        assertThat(states(repository)).containsExactly("GPU needs write", "GPU (manual) needs write");
        assertThat(replies(repository)).hasSize(2);

        deliver(pull.commentWebhook(MAINTAINER, "/sluice approve " + pull.head() + "\r\n"));
        assertThat(states(repository)).containsExactly("GPU queued", "GPU (manual) queued");
        assertRunsTheDefaultBranchsPipeline(repository, pull.head(), Trust.FORK);

        String audit = "audit?repository=" + repository.name();
        assertRefused(request(audit, "ops", ""), 403, "admin");
        assertThat(Json.read(request(audit, "admin", "").body().getBytes(UTF_8), RequestsResource.Trail.class)
                        .entries())
                .map(Audit.Entry::actor, Audit.Entry::deed, Audit.Entry::sha)
                .contains(
                        tuple("stranger", Audit.Deed.REFUSED, null),
                        tuple(MAINTAINER, Audit.Deed.RUN, pull.head()),
                        tuple(MAINTAINER, Audit.Deed.APPROVE, pull.head()));
    }

    @Test
    void aPushVoidsAnApprovalEvenBeforeItsWebhookComes() {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = fork(repository);
        String read = pull.head();
        Webhook click =
                repository.actionWebhook(checkOf(newest(repository), read), Button.APPROVE.identifier(), MAINTAINER);
        pull.push(Map.of("a.c", "unread"));
        deliver(click);
        deliver(pull.commentWebhook(MAINTAINER, "/sluice approve " + read));
        assertThat(replies(repository)).hasSize(2);
        deliver(pull.webhook("synchronize"));
        assertThat(states(repository)).containsExactly("GPU cancelled", "GPU needs write");

        String approved = pull.head();
        deliver(repository.actionWebhook(
                checkOf(newest(repository), approved), Button.APPROVE.identifier(), MAINTAINER));
        conclude(newest(repository), CellState.FAILED);
        deliver(pull.commentWebhook(MAINTAINER, "/sluice retry"));
        assertThat(states(repository)).endsWith("GPU failed", "GPU queued");

        pull.push(Map.of("a.c", "more"));
        deliver(pull.webhook("synchronize"));
        pull.resetTo(approved);
        deliver(pull.webhook("synchronize"));
        assertThat(states(repository)).endsWith("GPU stopping", "GPU cancelled", "GPU needs write");
    }

    @Test
    void aForksCommitNamedThroughRestIsStillForkCodeAndABranchsIsNot() throws Exception {
        HostedRepository repository = repository(PIPELINE);
        String theirs = repository
                .openPullRequestFromFork("stranger", "work", OWN_STEPS)
                .head();
        RunId run =
                accepted(request("run", "ops", body(repository.name(), ", 'ref': 'main', 'sha': '" + theirs + "'")));
        assertRefused(request("run", "ops", body(repository.name(), ", 'ref': 'refs/pull/1/head'")), 404, "no branch");
        assertRefused(request("approve", "ops", reference(run)), 403, "admin");
        assertThat(states(repository)).containsExactly("GPU (manual) needs write");
        accepted(request("approve", "admin", reference(run)));
        assertRunsTheDefaultBranchsPipeline(repository, theirs, Trust.FORK);

        String ours = repository.commit("topic", CHANGE);
        repository.commit("topic", Map.of("a.c", "2"));
        RunId own = accepted(request("run", "ops", body(repository.name(), ", 'sha': '" + ours + "'")));
        assertThat(attempt(own, 0).spec().trust()).isEqualTo(Trust.BRANCH);
    }

    @Test
    void aForkIsToldWhyItCanNeverRun() {
        HostedRepository never = repository("forks: {policy: never}\n" + PIPELINE);
        fork(never);
        assertThat(states(never)).containsExactly("GPU cancelled");
        HostedRepository noLogin = repository(PIPELINE.replace("{steps", "{runs-on: beta, steps"));
        fork(noLogin);
        assertThat(end(newest(noLogin)).reason()).contains("fork-login");
    }

    @Test
    void theDefaultBranchsGateHoldsEveryRunAndEachReRun() {
        HostedRepository repository = repository("approval: {role: maintain}\n" + PIPELINE);
        repository.setRole("writer", "write");
        HostedPullRequest pull = propose(repository, OWN_STEPS);
        deliver(pull.commentWebhook("writer", "/sluice approve " + pull.head()));
        assertThat(states(repository)).containsExactly("GPU needs maintain");
        deliver(pull.commentWebhook(MAINTAINER, "/sluice approve " + pull.head()));
        conclude(newest(repository), CellState.FAILED);
        deliver(pull.commentWebhook("writer", "/sluice retry"));
        assertThat(states(repository)).containsExactly("GPU failed", "GPU needs maintain");
    }

    @Test
    void theOperatorCanPinPipelinesToTheDefaultBranch() {
        HostedRepository repository =
                github.createRepository("strict/" + RunId.random(), Map.of(".sluice/gpu.yml", PIPELINE));
        assertRunsTheDefaultBranchsPipeline(
                repository, propose(repository, OWN_STEPS).head(), Trust.BRANCH);
    }

    @Test
    void theOperatorsLimitsHoldForAnInput() throws Exception {
        HostedRepository repository = repository("inputs: {n: {type: number, default: 1}}\n"
                + PIPELINE.replace("{steps", "{runs-on: alpha, slurm: {nodes: '${{ inputs.n }}'}, steps"));
        assertRefused(request("run", "ops", body(repository.name(), ", 'inputs': {'n': 5}")), 422, "max-nodes");
        assertRefused(request("run", "ops", body(repository.name(), ", 'inputs': {'n': '1 --uid=0'}")), 422, "number");
        accepted(request("run", "ops", body(repository.name(), ", 'inputs': {'n': 4}")));
    }
}
