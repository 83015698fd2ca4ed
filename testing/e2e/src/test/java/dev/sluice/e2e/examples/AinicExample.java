package dev.sluice.e2e.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.api.TestList;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class AinicExample extends Example {
    private static final String NET = "src/net.c";

    AinicExample(Site site) {
        super(site, "ainic", "ainic");
        adapt("/opt/rocm", ExamplesLayout.furnished(site.alpha).resolve("rocm"));
    }

    @Test
    void theNightlyRunTakesTwoWholeNodesForEverySuite() {
        HostedRepository repository = host("nightly");

        RunView run = ended(scheduledRun(repository, "0 2 * * *"), RunState.PASSED);

        RunView.Attempt attempt = onlyAttempt(run, "test");
        assertThat(slurmJob(site.alpha, attempt))
                .contains("NumNodes=2 NumCPUs=32 NumTasks=16", "gres/gpu=16", "OverSubscribe=NO", "TimeLimit=04:00:00");
        assertThat(log(attempt)).contains("Build RCCL", "15: component.cards passed", "15: sweep.jumbo passed");
        assertThat(counts(run).passed()).as("4 suites on 16 ranks").isEqualTo(64);
        concluded(repository, run.sha().value(), "AINIC (schedule)", "success");
    }

    @Test
    void theLabelStartsASmokeRunThatLaterOnesWaitFor() throws IOException {
        HostedRepository repository = host("smoke");
        Path gate = closedGate();
        HostedPullRequest pr = site.propose(repository, Map.of("notes", "No label yet"));
        String unlabelled = pr.head();
        HostedPullRequest other = repository.openPullRequest("other", holding(NET, gate));
        other.addLabel("ainic-test");
        site.deliver(other.webhook("labeled"));
        RunId first = site.awaitRun(repository, other.head());
        site.awaitLog(first, "test", "holding");

        String broken = push(other, edited(NET, "rank % 8", "rank % 4"));

        RunId second = site.awaitRun(repository, broken);
        Await.until(
                "the second run waits for its group",
                () -> site.run(second),
                run -> run.state() == RunState.WAITING && run.reason() != null);
        Files.createFile(gate);
        RunView smoke = ended(first, RunState.PASSED);
        assertThat(log(onlyAttempt(smoke, "test")))
                .contains("component.cards", "sweep.baseline")
                .doesNotContain("sweep.jumbo");

        RunView failed = ended(second, RunState.FAILED);
        RunView.Attempt attempt = onlyAttempt(failed, "test");
        assertThat(attempt.queuedAt()).isAfter(onlyAttempt(smoke, "test").finishedAt());
        assertThat(log(attempt)).containsSubsequence("component.cards FAILED", "sweep.baseline passed");
        assertThat(counts(failed)).isEqualTo(new TestList.Counts(attempt.id(), 40, 8, 0, 0));
        assertThat(artifact(attempt, "reports/component-15.xml").body()).contains("<failure/>");
        assertThat(artifact(attempt, "reports/sweep-15.xml").body()).contains("sweep.baseline");
        concluded(repository, broken, "AINIC", "failure");
        assertThat(repository.checks(unlabelled)).isEmpty();
    }

    @Test
    void aForkNeverRunsEvenWithTheLabel() {
        HostedRepository repository = host("forked");
        HostedPullRequest pr =
                repository.openPullRequestFromFork("visitor", "change", edited(pipelineFile(), "never", "approve"));
        pr.addLabel("ainic-test");
        site.deliver(pr.webhook("labeled"));

        assertThat(concluded(repository, pr.head(), "AINIC", "cancelled").summary())
                .contains("fork");
        assertThat(attempts(site.run(site.awaitRun(repository, pr.head())))).isEmpty();
    }

    @Test
    void aManualRunTakesOverridesAndAPrebuiltLibrary() throws IOException {
        Path prebuilt =
                Files.createDirectory(ExamplesLayout.furnished(site.alpha).resolve("prebuilt"));
        Path source = Files.writeString(prebuilt.resolve("net.c"), files.get(NET));
        site.alpha.asAdmin("cc", "-shared", "-fPIC", "-o", prebuilt + "/librccl.so", source.toString());
        files.put(NET, "#error The build is to be skipped\n");
        HostedRepository repository = host("manual");

        RunView run = ended(
                runByHand(
                        repository,
                        Map.of(
                                "prebuilt",
                                prebuilt.toString(),
                                "suites",
                                "sweep.j*",
                                "nodes",
                                "1",
                                "exclude",
                                "a3",
                                "time",
                                "",
                                "partition",
                                "",
                                "reservation",
                                "")),
                RunState.PASSED);

        RunView.Attempt attempt = onlyAttempt(run, "test");
        assertThat(attempt.nodes()).isEqualTo("a4");
        assertThat(slurmJob(site.alpha, attempt)).contains("Reservation=ci_resv", "TimeLimit=04:00:00");
        assertThat(log(attempt)).contains("sweep.jumbo passed").doesNotContain("Build RCCL");
        assertThat(counts(run).passed()).isEqualTo(8);
    }

    private TestList.Counts counts(RunView run) {
        return site.read("/api/v1/runs/" + run.id() + "/tests", TestList.class)
                .counts()
                .get(0);
    }
}
