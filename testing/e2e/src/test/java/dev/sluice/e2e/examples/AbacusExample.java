package dev.sluice.e2e.examples;

import static dev.sluice.kit.github.HostedRepository.MAINTAINER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.PostedComment;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

abstract class AbacusExample extends Example {
    private static final String CHECK = "GPU validation";
    private static final String COMMAND = "/abacus-ci gpu";
    private static final String SOURCE = "src/abacus.c";
    private static final String CONTROL = ".sluice/run-case.sh";

    /** Two cases do not converge, one meets an MPI start-up error once, and one always. */
    private static final String FAULTS = """
            int sweeps = 2000;
            char *getenv(const char *), name[64];
            snprintf(name, sizeof name, "%s %s", system, solver);
            if (!strcmp(name, "h2o cg") || !strcmp(name, "mgo rmm")) sweeps = 3;
            if (!strcmp(name, "mos2 cg") || (!strcmp(name, "si216 cg") && *getenv("SLUICE_ATTEMPT") == '1')) {
                return fputs("PMIx_Init failed for the following reason: OUT-OF-RESOURCE\\n", stderr), 1;
            }
            """;

    private record Group(String job, int cases, int throttle, int gpus, String conclusion) {}

    private static final List<Group> GROUPS = List.of(
            new Group("gpu-1", 40, 8, 1, "failure"),
            new Group("gpu-2", 30, 4, 2, "failure"),
            new Group("gpu-4", 20, 2, 4, "failure"),
            new Group("gpu-8", 10, 2, 8, "success"),
            new Group("gpu-16", 1, 1, 16, "success"));

    AbacusExample(Site site) {
        super(site, "abacus", "gpu");
    }

    @Test
    void aTriagersCommentRunsAForksCasesOnceTheyAreApproved() {
        HostedRepository repository = host("abacus");
        repository.setRole("reader", "read");
        repository.setRole("triager", "triage");
        Map<String, String> change = new HashMap<>(edited(SOURCE, "int sweeps = 2000;", FAULTS));
        change.put(CONTROL, "#!/bin/sh\nexit 0\n");
        change.put(pipelineFile(), Site.passing("name: " + CHECK + "\non: pull_request"));
        HostedPullRequest pr = repository.openPullRequestFromFork("visitor", "faster", change);
        site.deliver(pr.webhook("opened"));
        site.deliver(pr.commentWebhook("triager", COMMAND + " please"));
        site.deliver(pr.commentWebhook("reader", COMMAND));
        PostedComment refusal = pr.awaitComment(comment -> comment.body().contains("reader"));
        assertThat(refusal.body()).contains("triage");
        assertThat(repository.checks(pr.head())).isEmpty();

        site.deliver(pr.commentWebhook("triager", COMMAND));

        RunView waiting = site.runOf(concluded(repository, pr.head(), CHECK, "action_required"));
        assertThat(waiting.approvalRole()).isEqualTo("maintain");
        assertThat(attempts(waiting)).isEmpty();

        site.deliver(pr.commentWebhook(MAINTAINER, "/sluice approve " + pr.head()));

        PostedComment underWay = pr.awaitComment(comment -> comment.body().contains("Under way"));
        GROUPS.forEach(group -> repository.awaitCompleted(pr.head(), CHECK + " / " + group.job()));
        RunView run = ended(waiting.id(), RunState.FAILED);
        assertThat(site.runs(repository)).hasSize(1);
        assertThat(run.cells()).hasSize(1 + 101);
        assertThat(run.cells())
                .filteredOn(cell ->
                        cell.state() != CellState.PASSED || cell.attempts().size() != 1)
                .extracting(
                        RunView.Cell::name,
                        RunView.Cell::state,
                        cell -> cell.attempts().size())
                .containsExactly(
                        tuple("gpu-1 (h2o, cg)", CellState.FAILED, 1),
                        tuple("gpu-2 (mgo, rmm)", CellState.FAILED, 1),
                        tuple("gpu-4 (mos2, cg)", CellState.INFRA_ERROR, 2),
                        tuple("gpu-8 (si216, cg)", CellState.PASSED, 2));
        assertThat(log(onlyAttempt(run, "gpu-1 (h2o, cg)")))
                .as("the default branch's judge")
                .contains("not converged");
        GROUPS.forEach(group -> hasItsResourcesThrottleAndCheck(repository, run, group));

        String counts = "99 passed, 2 failed, 1 infrastructure error";
        PostedComment verdict = pr.awaitComment(comment -> comment.body().contains(counts));
        assertThat(verdict.body()).contains(ExamplesLayout.CREDIT);
        assertThat(verdict.id()).isEqualTo(underWay.id());
        assertThat(pr.comments())
                .filteredOn(PostedComment::isByApp)
                .map(PostedComment::id)
                .containsExactlyInAnyOrder(refusal.id(), verdict.id());
        assertThat(concluded(repository, pr.head(), CHECK, "failure").summary())
                .contains(counts, ExamplesLayout.CREDIT);
    }

    private void hasItsResourcesThrottleAndCheck(HostedRepository repository, RunView run, Group group) {
        List<RunView.Cell> cells = run.cells().stream()
                .filter(cell -> cell.job().equals(group.job()))
                .toList();
        List<RunView.Attempt> attempts =
                cells.stream().flatMap(cell -> cell.attempts().stream()).toList();
        assertThat(cells).hasSize(group.cases());
        RunView.Attempt last = attempts.get(attempts.size() - 1);
        assertThat(log(last).lines())
                .filteredOn(line -> line.contains("residual"))
                .hasSize(group.gpus());
        assertThat(slurmJob(site.beta, last)).contains("TresPerNode=gres:gpu:" + Math.min(group.gpus(), 8));
        assertThat(attempts)
                .as("at once in " + group.job())
                .map(one -> attempts.stream()
                        .filter(other -> !other.queuedAt().isAfter(one.queuedAt())
                                && other.finishedAt().isAfter(one.queuedAt()))
                        .count())
                .allMatch(count -> count <= group.throttle())
                .anyMatch(count -> count >= Math.min(2, group.throttle()));
        Check check = repository.awaitCompleted(run.sha().value(), CHECK + " / " + group.job());
        assertThat(check.conclusion()).isEqualTo(group.conclusion());
    }

    @Test
    void onlyTheDailyRunNeedsNoApproval() {
        HostedRepository manual = host("manual");
        assertThat(site.run(runByHand(manual, Map.of())).approvalRole()).isEqualTo("maintain");

        HostedRepository repository = host("daily");
        RunId daily = scheduledRun(repository, "30 20 * * *");

        site.awaitLog(daily, "build", "build/abacus");
        site.request("cancel", Map.of("run", daily));
        assertThat(ended(daily, RunState.CANCELLED).cells()).hasSize(1 + 101);
    }

    @Test
    void aLocalCheckoutRunsTheSamePipeline(@TempDir Path checkout) throws IOException, InterruptedException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = checkout.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue())
                    .toFile()
                    .setExecutable(file.getValue().startsWith("#!"));
        }
        site.beta.asAdmin("bash", "-ec", """
                cd "$0"
                git init -q
                git add .
                git -c user.name=Test -c user.email=test@example.org commit -qm Start
                """, checkout.toString());

        SluiceCommand.Result result = SluiceCommand.run(
                checkout, "run", "gpu", "--data", site.sluice.data().toString(), "--jobs", "gpu-1 (h2o, cg):gpu-16*");

        assertThat(result.status()).as(result.out() + result.err()).isZero();
        assertThat(result.out()).contains("h2o by cg", "15: si512 by elpa");
    }
}
