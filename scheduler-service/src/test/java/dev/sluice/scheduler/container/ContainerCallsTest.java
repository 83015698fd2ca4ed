package dev.sluice.scheduler.container;

import static dev.sluice.scheduler.Steps.step;
import static dev.sluice.settings.ContainerSettings.Runtime.APPTAINER;
import static dev.sluice.settings.ContainerSettings.Runtime.DOCKER;
import static dev.sluice.settings.ContainerSettings.Runtime.PODMAN;
import static dev.sluice.settings.ContainerSettings.Runtime.PYXIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Container;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.Unrunnable;
import dev.sluice.settings.ContainerSettings;
import dev.sluice.slurm.SlurmOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ContainerCallsTest {
    private static final String MOUNTS = "/c:/c /data:/data:ro /f:/f /w:/w";

    @Test
    void apptainerTakesAReferenceOrAFile() throws Unrunnable {
        assertThat(line(calls(APPTAINER, "ubuntu:24.04", "--nv").open()))
                .isEqualTo("apptainer --silent instance start " + each("--bind=") + " --nv docker://ubuntu:24.04 name");
        assertThat(calls(APPTAINER, "images/a.sif").task()).endsWith("/w/images/a.sif");
    }

    @Test
    void pyxisImportsOnceOnEveryNodeAndThenGoesByName() throws Unrunnable {
        ContainerCalls calls = calls(PYXIS, "example.org/team/cuda:12");
        String named = "--container-name=name --container-mounts=" + MOUNTS.replace(' ', ',');

        assertThat(line(calls.open()))
                .isEqualTo("srun --export=ALL --overlap --nodes=? --ntasks=? --ntasks-per-node=1"
                        + " --container-image=example.org#team/cuda:12 " + named + " /bin/sh -c true");
        assertThat(line(calls.step())).endsWith("--nodes=1 --ntasks=1 --ntasks-per-node=1 " + named);
        assertThat(line(calls.task())).isEqualTo(named);
        assertThat(line(calls.close())).contains("enroot remove --force");
        assertThat(calls(PYXIS, "team/cuda:12").open()).contains("--container-image=team/cuda:12");
    }

    @Test
    void dockerRunsAsTheAccountWithNoWayUp() throws Unrunnable {
        ContainerCalls calls = calls(DOCKER, "ubuntu", "--shm-size=1g");
        String run = "docker run --rm --init --user=? --cap-drop=ALL --security-opt=no-new-privileges "
                + each("--volume=") + " --shm-size=1g --env=SLURM_JOB_ID ";

        assertThat(line(calls.open()))
                .startsWith(run)
                .contains(" --detach --name=name --entrypoint= ubuntu /bin/sh -c ");
        assertThat(line(calls.task())).startsWith(run).endsWith(" --entrypoint= ubuntu");
        assertThat(Stream.of(calls.step(), calls.reset(), calls.close()).map(ContainerCallsTest::line))
                .containsExactly("docker exec name", "docker restart -t 0 name", "docker rm --force name");
        assertThat(line(calls(PODMAN, "ubuntu").open())).startsWith("podman run --rm --init " + each("--volume="));
    }

    @Test
    void noRuntimeTakesAnOptionThatCouldOutrankTheAccount() {
        for (ContainerSettings.Runtime runtime : ContainerSettings.Runtime.values()) {
            for (String option : List.of(
                    "--privileged",
                    "--user=0",
                    "--volume=/:/host",
                    "--network=host",
                    "--fakeroot",
                    "--read-only=x",
                    "--uid=0")) {
                assertThatThrownBy(() -> calls(runtime, "ubuntu", option))
                        .hasMessageContaining("may not give " + option);
            }
        }
    }

    @Test
    void withDockerAJobMountsOnlyWhatTheOperatorDoes() throws Unrunnable {
        for (String mount : List.of("/", "/data/../etc:/x:ro", "/database:/x:ro", "/data/set", "/data:/data:rw")) {
            assertThatThrownBy(() -> calls(DOCKER, mount)).hasMessageContaining("must lie within");
        }
        assertThat(calls(DOCKER, "/data/set:/set:ro").confined()).containsExactly("/data/set", "/data");
    }

    @Test
    void aClusterWithNoRuntimeNamesTheSetting() {
        assertThatThrownBy(() -> calls(Optional.empty(), new Container("ubuntu", List.of(), List.of())))
                .isInstanceOf(Unrunnable.class)
                .hasMessageEndingWith("set clusters.local.container.runtime");
    }

    @Test
    void aContainerSeesItsToolchains() throws Unrunnable {
        Container container = new Container("ubuntu", List.of(), List.of());
        AttemptSpec spec =
                Specs.of("local", Trust.BRANCH, SlurmOptions.NONE, Specs.work(List.of(), container, step("", "true")));
        Job job = new Job(new AttemptId(RunId.random(), 0, 1), "name", spec, "/w", "/c", Map.of(), List.of("/t/rocm"));
        var settings = new ContainerSettings(ContainerSettings.Runtime.APPTAINER, List.of(), List.of());
        assertThat(ContainerCalls.of(job, "/f", Specs.cluster("/root", "", Map.of(), Optional.of(settings)))
                        .open())
                .contains("--bind=/t/rocm:/t/rocm");
    }

    /** @param first the image, or a mount */
    private static ContainerCalls calls(ContainerSettings.Runtime runtime, String first, String... options)
            throws Unrunnable {
        return calls(
                Optional.of(new ContainerSettings(runtime, List.of("/data:/data:ro"), List.of())),
                first.startsWith("/")
                        ? new Container("ubuntu", List.of(first), List.of())
                        : new Container(first, List.of(), List.of(options)));
    }

    private static ContainerCalls calls(Optional<ContainerSettings> settings, Container container) throws Unrunnable {
        AttemptSpec spec =
                Specs.of("local", Trust.BRANCH, SlurmOptions.NONE, Specs.work(List.of(), container, step("", "true")));
        Job job = new Job(new AttemptId(RunId.random(), 0, 1), "name", spec, "/w", "/c", Map.of(), List.of());
        return ContainerCalls.of(job, "/f", Specs.cluster("/root", "", Map.of(), settings));
    }

    private static String each(String option) {
        return option + MOUNTS.replace(" ", " " + option);
    }

    private static String line(List<String> words) {
        return String.join(" ", words);
    }
}
