package dev.sluice.provisioner.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.Toolchain;
import dev.sluice.events.Trust;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The tests play admission and the scheduler. Each has a repository of its own, and so a cache of its own. */
@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class BuildingTest extends ToolchainFixture {
    @Test
    void racingRunsBuildOnceAndAWaiterTakesOverFromABuilderThatDies() {
        publishVersions("1");
        Toolchain[] chain = {download("1"), mpi("test -f $MPI_PATH/lib && test -f $KIT_PATH/version", "kit")};
        List<AttemptId> cells =
                Stream.generate(() -> request("alpha", chain)).limit(3).toList();
        cells.forEach(cell -> topics.await(BuildNeeded.class, new BuildNeeded(cell, "mpi")::equals));
        AttemptId dying = readied(build(cells.get(0), chain));
        AttemptId heir = build(cells.get(1), chain);
        held(heir, "build of toolchain mpi");

        Path dirty = install(dying, "junk");
        finish(dying, CellState.CANCELLED);
        Path prefix = install(heir, "lib");
        AttemptId spare = build(cells.get(2), chain);
        held(spare, "build of toolchain mpi");
        finish(heir, CellState.PASSED);

        assertThat(prefix.toFile().list()).containsExactly("lib");
        assertThat(ready(heir).env()).containsKeys("KIT_PATH", "MPI_VERSION");
        answer(spare, WorkspaceCached.class);
        cells.forEach(cell -> assertThat(ready(cell).env()).containsEntry("MPI_PATH", prefix.toString()));
        eventually(() -> assertThat(dirty).doesNotExist());

        repository.commit("main", Map.of("other", "2"));
        AttemptId warm = readied(request("alpha", chain));
        assertThat(topics.all(BuildNeeded.class, needed -> needed.attempt().equals(warm)))
                .isEmpty();
        AttemptId trusted = request(Trust.DEFAULT_BRANCH, chain);
        topics.await(BuildNeeded.class, new BuildNeeded(trusted, "mpi")::equals);
        repository.commit("main", Map.of("build.sh", "2"));
        AttemptId changed = request("alpha", chain);
        topics.await(BuildNeeded.class, new BuildNeeded(changed, "mpi")::equals);
    }

    @Test
    void aBuildThatFailsVerifyFailsItsRunsWaiters() {
        Toolchain mpi = mpi("ls lib");
        AttemptId cell = request("alpha", mpi);
        held(cell, "build of toolchain mpi");
        AttemptId builder = build(cell, mpi);

        install(builder, "junk");
        finish(builder, CellState.PASSED);

        assertThat(failed(cell).reason()).contains("verify of toolchain mpi", "lib");
        eventually(() -> assertThat(cache()).isEmpty());
    }
}
