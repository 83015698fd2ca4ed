package dev.sluice.e2e.github;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnTheSite
class PullRequestTest {
    private static final Map<String, String> CHANGE = Map.of("kernel.cu", "faster");

    private final Site site;

    PullRequestTest(Site site) {
        this.site = site;
    }

    @Test
    void aJobSpansTwoNodesAndTurnsTheCheckGreen() {
        HostedRepository repository = site.repository("acme/collectives", """
                ring:
                  runs-on: alpha
                  slurm: {nodes: 2, ntasks-per-node: 8, gres: "gpu:8", exclusive: true}
                  env: {NCCL_DEBUG: WARN}
                  steps:
                    - name: Ranks
                      run: |
                        echo "commit $(git rev-parse HEAD) says $(cat kernel.cu) for #$SLUICE_PR at $NCCL_DEBUG"
                        test -f "$SLUICE_CONTROL/ci.yml"
                        echo "workspace $SLUICE_WORKSPACE"
                        scontrol show job "$SLURM_JOB_ID"
                        srun bash -c 'echo "rank on $SLURMD_NODENAME with $SLURM_GPUS_ON_NODE GPUs"'
                """);

        HostedPullRequest pr = site.propose(repository, CHANGE);

        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        assertThat(repository.awaitCompleted(pr.head(), "ci / ring").conclusion())
                .isEqualTo("success");
        RunId run = site.awaitRun(repository, pr.head());
        String log = site.wholeLog(run, "ring");
        assertThat(log)
                .contains("commit " + pr.head() + " says faster for #" + pr.number() + " at WARN", "OverSubscribe=NO")
                .contains("NumCPUs=32");
        assertThat(log.lines().filter(line -> line.startsWith("rank on")).collect(groupingBy(line -> line, counting())))
                .isEqualTo(Map.of("rank on a1 with 8 GPUs", 8L, "rank on a2 with 8 GPUs", 8L));
        assertThat(site.attempt(run, "ring").nodes()).isEqualTo("a[1-2]");
        pr.awaitComment(comment -> comment.body().contains("Passed"));
        assertThat(pr.comments()).hasSize(1);
        Path workspace = Path.of(log.replaceFirst("(?s).*\nworkspace (\\S+).*", "$1"));
        assertThat(workspace).startsWithRaw(site.alpha.root());
        Await.until("the workspace is removed", () -> !Files.exists(workspace));
    }

    @Test
    void aFailingTestAFailingBuildAndARefusedSbatchGetThreeVerdicts() {
        HostedRepository repository = site.repository("acme/verdicts", """
                test:
                  steps: [{name: Unit, run: exit 1}]
                build:
                  steps: [{name: Compile, kind: build, run: exit 2}]
                refused:
                  slurm: {partition: nowhere}
                  steps: [{name: Unit, run: "true"}]
                """);

        HostedPullRequest pr = site.propose(repository, CHANGE);

        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("failure");
        assertThat(site.run(site.awaitRun(repository, pr.head())).cells())
                .extracting(RunView.Cell::job, RunView.Cell::state)
                .containsExactly(
                        tuple("test", CellState.FAILED),
                        tuple("build", CellState.BUILD_FAILED),
                        tuple("refused", CellState.INFRA_ERROR));
        List<Check> checks = Stream.of("test", "build", "refused")
                .map(job -> repository.awaitCompleted(pr.head(), "ci / " + job))
                .toList();
        assertThat(checks).extracting(Check::conclusion).containsOnly("failure");
        assertThat(checks.get(0).title()).startsWith("Failed");
        assertThat(checks.get(1).title()).startsWith("Build failed");
        assertThat(checks.get(2).title()).startsWith("Infrastructure error");
        assertThat(checks.get(2).summary()).containsIgnoringCase("invalid partition");
    }

    @Test
    void aJobWaitsForWhatItNeedsOnAnotherClusterAndIsSkippedIfThatFails() {
        Path built = site.alpha.home().resolve("needs.built");
        HostedRepository repository = site.repository("acme/needs", """
                after:
                  needs: [build]
                  runs-on: beta
                  steps: [{name: Use, run: 'test -e %1$s && echo "on $SLURM_CLUSTER_NAME"'}]
                build:
                  steps: [{name: Compile, kind: build, run: sleep 1 && touch %1$s}]
                broken:
                  steps: [{name: Compile, kind: build, run: "false"}]
                never:
                  needs: [build, broken]
                  steps: [{name: Use, run: "true"}]
                """.formatted(built));

        HostedPullRequest pr = site.propose(repository, CHANGE);

        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("failure");
        RunId run = site.awaitRun(repository, pr.head());
        assertThat(site.run(run).cells())
                .extracting(
                        RunView.Cell::job,
                        RunView.Cell::state,
                        cell -> cell.attempts().size())
                .containsExactlyInAnyOrder(
                        tuple("build", CellState.PASSED, 1),
                        tuple("after", CellState.PASSED, 1),
                        tuple("broken", CellState.BUILD_FAILED, 1),
                        tuple("never", CellState.SKIPPED, 0));
        assertThat(site.wholeLog(run, "after")).contains("on beta");
    }

    @Test
    void aSecondPushCancelsTheFirstRunAndFreesItsNodes() {
        HostedRepository repository = site.repository("acme/pushes", """
                whole:
                  runs-on: beta
                  slurm: {nodes: 2, exclusive: true}
                  steps: [{name: Hold, run: 'echo "holding for $(cat seconds) s" && srun sleep "$(cat seconds)"'}]
                """);
        HostedPullRequest pr = site.propose(repository, Map.of("seconds", "1800"));
        String first = pr.head();
        RunId firstRun = site.awaitRun(repository, first);
        site.awaitLog(firstRun, "whole", "holding for 1800 s");
        assertThat(site.beta.asAdmin("sinfo", "-h", "-p", "gpu", "-o", "%T %D")).isEqualTo("allocated 2");

        String second = pr.push(Map.of("seconds", "0"));
        site.deliver(pr.webhook("synchronize"));

        assertThat(repository.awaitCompleted(first, "ci").conclusion()).isEqualTo("cancelled");
        // Beta has only these two nodes, so the second job could not have run beside the first.
        assertThat(repository.awaitCompleted(second, "ci").conclusion()).isEqualTo("success");
        assertThat(site.run(firstRun).state()).isEqualTo(RunState.CANCELLED);
        Await.until("beta is empty", () -> site.beta.asAdmin("squeue", "-h"), String::isEmpty);
        pr.awaitComment(
                comment -> comment.body().contains(second) && comment.body().contains("Passed"));
        assertThat(pr.comments())
                .singleElement()
                .matches(comment -> !comment.body().contains(first));
    }

    @Test
    void aBrokenPipelineFailsItsCheckWithFileAndLine() {
        HostedRepository repository = site.repository("acme/broken", "unit: {steps: [{name: Unit, run: 'true'}]}");

        HostedPullRequest pr = site.propose(repository, Site.pipeline("""
                unit:
                  slurm: {nodse: 2}
                  steps: [{name: Unit, run: "true"}]
                """));

        Check check = repository.awaitCompleted(pr.head(), "ci");
        assertThat(check.conclusion()).isEqualTo("failure");
        assertThat(check.title()).contains(".sluice/ci.yml:6");
        assertThat(check.annotations()).singleElement().satisfies(annotation -> {
            assertThat(annotation.path()).isEqualTo(".sluice/ci.yml");
            assertThat(annotation.line()).isEqualTo(6);
            assertThat(annotation.message()).contains("nodse", "nodes");
        });
    }
}
