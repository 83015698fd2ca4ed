package dev.sluice.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.CellState;
import dev.sluice.github.Button;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.Fault;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CommentsTest extends AdmissionFixture {
    private static final String MAINTAINER = HostedRepository.MAINTAINER;
    private static final String COMMAND =
            pipeline("on: {comment: {command: /gpu test, role: triage}, manual: }; inputs: {size: {default: small}}");

    @Test
    void aPipelinesCommandNeedsItsRoleAndAFailedLookUpOnlyDelaysTheAnswer() {
        HostedRepository repository = repository(COMMAND);
        repository.setRole("triager", "triage");
        HostedPullRequest pull = propose(repository, Map.of(".sluice/gpu.yml", COMMAND.replace("triage", "read")));
        github.failNext(
                repository, "GET /repos/{owner}/{repo}/collaborators/{username}/permission", new Fault.ServerError());
        deliver(pull.commentWebhook("outsider", "/gpu test"));
        deliver(pull.commentWebhook("triager", "/gpu testing"));
        deliver(pull.commentWebhook("triager", "Please run\n/gpu test"));
        deliver(pull.commentWebhook("edited", pull.comment("triager", "/gpu test")));
        assertThat(states(repository)).isEmpty();
        assertThat(replies(repository)).singleElement().asString().contains("outsider may not", "triage");

        deliver(pull.commentWebhook("triager", "/gpu test  \r\nand thanks"));
        assertThat(states(repository)).containsExactly("gpu queued");
    }

    @Test
    void aRunByHandHasItsOwnCheckAndLeavesTheRequiredOneAlone() {
        HostedRepository repository = repository(COMMAND);
        repository.setRole("triager", "triage");
        HostedPullRequest pull = propose(repository, CHANGE);
        deliver(pull.commentWebhook("triager", "/gpu test"));
        deliver(pull.commentWebhook("triager", "/sluice run"));
        deliver(pull.commentWebhook(MAINTAINER, "/sluice run gpu size=\"$(very large)\""));
        assertThat(attempt(newest(repository), 0).spec().work().env()).containsEntry("INPUT_SIZE", "$(very large)");
        assertThat(states(repository)).containsExactly("gpu queued", "gpu (manual) queued");
        deliver(pull.commentWebhook(MAINTAINER, "/sluice cancel"));
        assertThat(states(repository)).containsExactly("gpu stopping", "gpu (manual) stopping");
        assertThat(replies(repository)).singleElement().asString().contains("triager may not", "write");
    }

    @Test
    void aCommandAButtonAndGitHubsOwnReRunAllRepeatARun() {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = propose(repository, CHANGE);
        Check check = checkOf(newest(repository), pull.head());
        for (Webhook again : List.of(
                pull.commentWebhook(MAINTAINER, "/sluice retry"),
                repository.actionWebhook(check, Button.RERUN_FAILED.identifier(), MAINTAINER),
                repository.rerun(check, MAINTAINER),
                repository.rerunSuite(pull.head(), MAINTAINER))) {
            conclude(newest(repository), CellState.FAILED);
            deliver(again);
        }
        deliver(repository.rerun(check, "outsider"));
        assertThat(states(repository))
                .containsExactly("GPU failed", "GPU failed", "GPU failed", "GPU failed", "GPU queued");
        assertThat(replies(repository)).singleElement().asString().contains("outsider may not");
    }

    @Test
    void aReRunOfAnOlderCommitLeavesTheNewerRunAlone() {
        HostedRepository repository = repository(PIPELINE);
        HostedPullRequest pull = propose(repository, CHANGE);
        Check old = checkOf(newest(repository), pull.head());
        conclude(newest(repository), CellState.FAILED);
        pull.push(Map.of("a.c", "2"));
        deliver(pull.webhook("synchronize"));
        deliver(repository.rerun(old, MAINTAINER));
        assertThat(states(repository)).containsExactly("GPU failed", "GPU queued", "GPU queued");
        assertThat(runs(repository)).map(run -> run.run().outdated()).containsExactly(false, false, true);
    }

    @Test
    void anyoneMayAskForHelpButNotWithoutEnd() {
        HostedRepository repository = repository(COMMAND);
        HostedPullRequest pull = propose(repository, CHANGE);
        for (int i = 0; i < 22; i++) {
            deliver(pull.commentWebhook("chatty", i == 0 ? "/sluice hlep" : "/sluice help"));
        }
        assertThat(replies(repository)).hasSize(20).allMatch(reply -> reply.contains("/sluice approve SHA"));
    }
}
