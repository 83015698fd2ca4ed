package dev.sluice.e2e.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.CacheList;
import dev.sluice.api.RunView;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.download.Archives;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class RcclClusterExample extends Example {
    private static final String RING = "src/ring.c";

    RcclClusterExample(Site site) {
        super(site, "rccl-cluster", "rccl");
        adapt("https://downloads.example.org/rocm/", site.downloads.url("/rocm/"));
    }

    @Test
    void aChangeToOtherPathsIsSkipped() {
        HostedRepository repository = host("paths");
        String commit = site.propose(repository, Map.of("README.md", "Words")).head();

        concluded(repository, commit, "RCCL", "skipped");
        assertThat(repository.checks(commit)).hasSize(1);
    }

    @Test
    void pushesShareToolchainsCancelEachOtherAndAreJudgedByTheirGates() {
        byte[] rocm = Archives.of("rocm.tar.gz", Map.of("bin/hipcc", "#!/bin/sh\nexec cc \"$@\"\n"));
        for (String build :
                List.of("multiarch-7.13.1", "multiarch-7.140.0", "gfx950-7.14.2", "gfx950-7.14.10", "gfx942-7.14.11")) {
            site.downloads.put("/rocm/release/rocm-" + build + ".tar.gz", rocm);
        }
        HostedRepository repository = host("rccl");
        HostedPullRequest pr = site.propose(repository, holding(RING, closedGate()));
        RunId first = site.awaitRun(repository, pr.head());
        site.awaitLog(first, "device-api", "holding");
        site.awaitLog(first, "gin", "holding");
        assertThat(cache(repository))
                .extracting(
                        CacheList.Entry::cluster,
                        CacheList.Entry::name,
                        CacheList.Entry::version,
                        CacheList.Entry::leases)
                .containsExactlyInAnyOrder(
                        tuple("north", "rocm", "7.14.10", List.of(first)),
                        tuple("south", "rocm", "7.14.10", List.of(first)),
                        tuple("north", "openmpi", "5.0.9", List.of(first)),
                        tuple("south", "openmpi", "5.0.9", List.of(first)));

        String ginFails = push(pr, edited(RING, "size - 1", "size - 2"));

        RunView cancelled = ended(first, RunState.CANCELLED);
        assertThat(cancelled.cells())
                .filteredOn(cell -> cell.state() == CellState.PASSED)
                .map(RunView.Cell::name)
                .containsExactlyInAnyOrder("toolchain openmpi on north", "toolchain openmpi on south");
        assertThat(slurmJob(site.beta, onlyAttempt(cancelled, "device-api")))
                .contains("Partition=wide")
                .doesNotContain("JobState=RUNNING");
        assertThat(slurmJob(site.alpha, onlyAttempt(cancelled, "gin")))
                .contains("Reservation=ci_resv")
                .doesNotContain("JobState=RUNNING");

        RunView advisory = ended(site.awaitRun(repository, ginFails), RunState.PASSED);
        assertThat(advisory.cells())
                .as("nothing is built again")
                .extracting(RunView.Cell::name, RunView.Cell::state)
                .containsExactly(tuple("device-api", CellState.PASSED), tuple("gin", CellState.FAILED));
        assertThat(log(onlyAttempt(advisory, "device-api"))).contains("rank 7: round the ring in 8 hops");
        concluded(repository, ginFails, "RCCL / gin", "failure");
        assertThat(concluded(repository, ginFails, "RCCL", "success").summary()).containsIgnoringCase("advisory");

        Map<String, String> repaired = new HashMap<>(files);
        repaired.putAll(edited("tests/gin.c", "ring_previous", "ring_before"));
        String ginDoesNotBuild = push(pr, repaired);

        RunView unbuilt = ended(site.awaitRun(repository, ginDoesNotBuild), RunState.FAILED);
        assertThat(log(onlyAttempt(unbuilt, "gin"))).contains("ring_before");
        assertThat(unbuilt.cells()).map(RunView.Cell::state).containsExactly(CellState.PASSED, CellState.BUILD_FAILED);
        concluded(repository, ginDoesNotBuild, "RCCL", "failure");

        String bothFail = push(pr, edited(RING, "rank + 1", "rank + 2"));

        assertThat(cell(ended(site.awaitRun(repository, bothFail), RunState.FAILED), "device-api"))
                .extracting(RunView.Cell::state, RunView.Cell::blocks)
                .containsExactly(CellState.FAILED, true);
        assertThat(site.downloads.requests("/rocm/release/rocm-"))
                .as("one for each cluster")
                .isEqualTo(2);
        assertThat(Await.until(
                        "the leases end",
                        () -> cache(repository),
                        all -> all.stream().allMatch(entry -> entry.leases().isEmpty())))
                .hasSize(4);
    }

    private List<CacheList.Entry> cache(HostedRepository repository) {
        return site.read("/api/v1/cache", CacheList.class).entries().stream()
                .filter(entry -> entry.repository().equals(repository.name()))
                .toList();
    }
}
