package dev.sluice.e2e.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.RunId;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnTheSite
class SlurmHabitsTest {
    private final Site site;

    SlurmHabitsTest(Site site) {
        this.site = site;
    }

    @Test
    void anExistingSbatchFileRunsAsItsAuthorWroteIt() {
        HostedRepository repository = site.repository("acme/sbatch", "ring: {runs-on: beta, script: ci/ring.sbatch}");
        HostedPullRequest pr =
                site.propose(repository, Map.of("word", "ring", "ci/ring.sbatch", """
                #!/bin/sh
                #SBATCH -J mine -o mine-%j.out
                #SBATCH -N2 --ntasks-per-node 1   # one rank each
                cd "$SLURM_SUBMIT_DIR"
                false
                srun sh -c 'echo "$(cat word) on $SLURMD_NODENAME"'
                """.replace("\n", "\r\n")));
        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        assertThat(site.wholeLog(site.awaitRun(repository, pr.head()), "ring")).contains("ring on b1", "ring on b2");
    }

    @Test
    void aRetryRunsOnOtherNodesUnlessTheJobNeedsThemAll() {
        HostedRepository repository = site.repository("acme/elsewhere", """
                one:
                  runs-on: beta
                  steps: &first-fails [{kind: setup, run: 'test "$SLUICE_ATTEMPT" = 2'}]
                all:
                  runs-on: beta
                  slurm: {nodes: 2}
                  steps: *first-fails
                """);
        HostedPullRequest pr = site.propose(repository, Map.of("a.c", "1"));
        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        List<RunView.Cell> cells =
                site.run(site.awaitRun(repository, pr.head())).cells();
        assertThat(cells.get(0).attempts()).map(RunView.Attempt::nodes).containsExactlyInAnyOrder("b1", "b2");
        assertThat(cells.get(1).attempts()).map(RunView.Attempt::nodes).containsExactly("b[1-2]", "b[1-2]");
    }

    @Test
    void theReporterLearnsWhyAJobWaits() {
        String blocker = site.beta.asUser("sbatch --parsable -N2 --exclusive -t 10 -o /dev/null --wrap 'sleep 600'");
        HostedRepository repository = site.repository("acme/waiting", "late: {runs-on: beta, steps: [{run: 'true'}]}");
        HostedPullRequest pr = site.propose(repository, Map.of("a.c", "1"));
        RunId run = site.awaitRun(repository, pr.head());
        try {
            RunView.Pending pending = Await.until(
                    "Slurm expects a start",
                    () -> site.attempt(run, "late").pending(),
                    known -> known != null && known.expectedStart() != null);
            assertThat(pending.reason()).containsAnyOf("Resources", "Priority");
        } finally {
            site.beta.asAdmin("scancel", blocker);
        }
        assertThat(repository.awaitCompleted(pr.head(), "ci").conclusion()).isEqualTo("success");
        assertThat(site.attempt(run, "late").pending()).isNull();
    }
}
