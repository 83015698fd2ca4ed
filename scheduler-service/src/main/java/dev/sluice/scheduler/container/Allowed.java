package dev.sluice.scheduler.container;

import dev.sluice.events.Container;
import dev.sluice.scheduler.job.Unrunnable;
import dev.sluice.settings.ContainerSettings;
import java.util.ArrayList;
import java.util.List;

/** What a pipeline may ask of a runtime. Docker's daemon is root, so anything more could outrank the account. */
final class Allowed {
    private static final List<String> APPTAINER = List.of(
            "--nv",
            "--rocm",
            "--writable-tmpfs",
            "--no-home",
            "--contain",
            "--ipc",
            "--userns",
            "--unsquash",
            "--no-privs",
            "--disable-cache");
    private static final List<String> PYXIS = List.of(
            "--container-writable",
            "--container-readonly",
            "--container-remap-root",
            "--no-container-remap-root",
            "--container-mount-home",
            "--no-container-mount-home");

    /** One that ends in = takes any value. */
    private static final List<String> DOCKER =
            List.of("--shm-size=", "--platform=", "--hostname=", "--pull=", "--read-only", "--network=none");

    private Allowed() {}

    static void checkOptions(Container container, ContainerSettings settings) throws Unrunnable {
        List<String> allowed = switch (settings.runtime()) {
            case APPTAINER -> APPTAINER;
            case PYXIS -> PYXIS;
            case DOCKER, PODMAN -> DOCKER;
        };
        for (String option : container.options()) {
            if (!settings.options().contains(option)
                    && allowed.stream().noneMatch(it -> it.endsWith("=") ? option.startsWith(it) : option.equals(it))) {
                throw new Unrunnable("container.options: a job may not give " + option + ", only "
                        + String.join(", ", allowed) + ". The cluster's container.options can set others");
            }
        }
    }

    /** Each source of the job's, followed by the operator's that holds it. Only the node can follow links. */
    static List<String> confinedMounts(Container container, ContainerSettings settings) throws Unrunnable {
        List<String> pairs = new ArrayList<>();
        if (settings.runtime() != ContainerSettings.Runtime.DOCKER) {
            return pairs;
        }
        for (String text : container.mounts()) {
            Mount mount = Mount.parse(text);
            Mount wider = settings.mounts().stream()
                    .map(Mount::parse)
                    .filter(mount::isWithin)
                    .findFirst()
                    .orElseThrow(() -> new Unrunnable("container.mounts: with docker, " + text
                            + " must lie within one of the cluster's container.mounts, and be read-only if that is"));
            pairs.addAll(List.of(mount.source().toString(), wider.source().toString()));
        }
        return pairs;
    }
}
