package dev.sluice.e2e.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.Problem;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.Webhook;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnTheSite
class WebhookTest {
    private static final Map<String, String> CHANGE = Map.of("kernel.cu", "faster");

    private final Site site;

    WebhookTest(Site site) {
        this.site = site;
    }

    @Test
    void aWebhookDeliveredThreeTimesRunsOnce() {
        HostedRepository repository = countingRepository("acme/thrice");
        HostedPullRequest pr = repository.openPullRequest("change", CHANGE);
        Webhook webhook = pr.webhook("opened");

        site.deliver(webhook);
        site.deliver(webhook);
        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        site.deliver(webhook);
        awaitALaterRun("thrice");

        assertThat(site.runs(repository)).hasSize(1);
        assertThat(tally(repository.name())).hasContent("ran");
        assertThat(repository.checks(pr.head())).hasSize(2);
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aBadSignatureAndAnUnlistedRepositoryRunNothing() {
        HostedRepository unsigned = countingRepository("acme/unsigned");

        HostedRepository unlisted = countingRepository("stranger/unlisted");
        Webhook forged =
                unsigned.openPullRequest("change", CHANGE).webhook("opened").withSignature("sha256=" + "0".repeat(64));

        Site.body(forged.deliverTo(site.sluice.url()), 401, Problem.class);

        site.propose(unlisted, CHANGE);
        awaitALaterRun("refusals");

        assertThat(List.of(unsigned, unlisted)).allSatisfy(repository -> {
            assertThat(site.runs(repository)).isEmpty();
            assertThat(tally(repository.name())).doesNotExist();
        });

        // A served repository's default branch is read for its schedules, whatever webhooks come.
        assertThat(site.github.calls())
                .noneMatch(
                        call -> call.path().contains("unlisted") || call.path().contains("unsigned/pulls"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"action\": \"opened\"", "{\"action\": \"opened\"}", "[]", ""})
    void aMalformedBodyGets400(String body) {
        HttpResponse<String> answer = site.github.webhook("pull_request", body).deliverTo(site.sluice.url());

        assertThat(Site.body(answer, 400, Problem.class).detail()).contains("not a pull_request payload");
    }

    /** Whatever the webhooks before it had started would show by the time that this run has ended. */
    private void awaitALaterRun(String name) {
        HostedRepository later = countingRepository("acme/after-" + name);
        HostedPullRequest pr = site.propose(later, CHANGE);
        assertThat(later.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        assertThat(tally(later.name())).exists();
    }

    private HostedRepository countingRepository(String name) {
        return site.repository(name, "count: {steps: [{name: Count, run: echo ran >> " + tally(name) + "}]}");
    }

    private Path tally(String repository) {
        return site.alpha.home().resolve(repository.replace('/', '-') + ".tally");
    }
}
