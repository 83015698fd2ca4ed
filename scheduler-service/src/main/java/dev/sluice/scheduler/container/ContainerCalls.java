package dev.sluice.scheduler.container;

import dev.sluice.events.Container;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.Unrunnable;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.ContainerSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The commands that job-container.sh runs. The node fills in a value that is a question mark.
 *
 * @param confined pairs of paths, of which the first must lie within the second
 * @param open pulls the image and starts the container
 * @param probe shows that every node can start it, if the job has srun steps
 * @param step goes before a step's command
 * @param task goes before the command of each task of an srun step. Options of srun itself may come first
 * @param tethered whether a task's container would outlive its client
 * @param reset ends what a step that was stopped left running
 */
public record ContainerCalls(
        List<String> confined,
        List<String> open,
        List<String> probe,
        List<String> step,
        List<String> task,
        boolean tethered,
        List<String> reset,
        List<String> close) {
    private static final ContainerCalls NONE =
            new ContainerCalls(List.of(), List.of(), List.of(), List.of(), List.of(), false, List.of(), List.of());
    private static final List<String> ON_EVERY_NODE =
            List.of("srun", "--export=ALL", "--overlap", "--nodes=?", "--ntasks=?", "--ntasks-per-node=1");

    /** Not a colon, at which srun would start a second component. */
    private static final List<String> NOTHING = List.of("/bin/sh", "-c", "true");

    public static ContainerCalls of(Job job, String folder, ClusterSettings cluster) throws Unrunnable {
        Container container = job.spec().work().container();
        if (container == null) {
            return NONE;
        }
        ContainerSettings settings = cluster.container()
                .orElseThrow(
                        () -> new Unrunnable("the job has a container, and its cluster has no runtime: set clusters."
                                + job.spec().cluster() + ".container.runtime"));
        Allowed.checkOptions(container, settings);
        Wanted wanted = new Wanted(
                job.name(),
                image(container.image(), job.workspace()),
                mounts(List.of(job.workspace(), job.control(), folder), settings, container),
                join(settings.options(), container.options()).stream()
                        .distinct()
                        .toList(),
                job.spec().work().steps().stream().anyMatch(step -> step.inContainer() && step.srun() != null));
        return switch (settings.runtime()) {
            case APPTAINER -> apptainer(wanted);
            case PYXIS -> pyxis(wanted);
            case DOCKER ->
                daemon(
                        "docker",
                        List.of("--user=?", "--cap-drop=ALL", "--security-opt=no-new-privileges"),
                        wanted,
                        folder,
                        Allowed.confinedMounts(container, settings));
            case PODMAN -> daemon("podman", List.of(), wanted, folder, List.of());
        };
    }

    /** In the order in which job-container.sh reads them. */
    public List<List<String>> lists() {
        return List.of(confined, open, probe, step, task, tethered ? List.of("tethered") : List.of(), reset, close);
    }

    /** Tasks stay out of the instance, since MPI needs them to share the node's process ids. */
    private static ContainerCalls apptainer(Wanted wanted) {
        String image = wanted.isFile() || wanted.image.contains("://") ? wanted.image : "docker://" + wanted.image;
        List<String> shape = join(wanted.mountsAs("--bind="), wanted.options, List.of(image));
        List<String> task = join(List.of("apptainer", "--silent", "exec"), shape);
        return new ContainerCalls(
                List.of(),
                join(List.of("apptainer", "--silent", "instance", "start"), shape, List.of(wanted.name)),
                wanted.probe(task),
                List.of("apptainer", "--silent", "exec", "instance://" + wanted.name),
                task,
                false,
                List.of(),
                List.of("apptainer", "instance", "stop", "--force", wanted.name));
    }

    private static ContainerCalls pyxis(Wanted wanted) {
        // Enroot parts the registry from the image with a hash.
        String image = wanted.isFile()
                ? wanted.image
                : wanted.image.replaceFirst("^docker://", "").replaceFirst("^([^/#]*[.:][^/#]*|localhost)/", "$1#");
        List<String> named = join(
                List.of(
                        "--container-name=" + wanted.name,
                        "--container-mounts=" + String.join(",", wanted.mountsAs(""))),
                wanted.options);
        // The name holds the job's id if the site's container_scope is job.
        String remove = "enroot remove --force \"pyxis_${SLURM_JOB_ID}_$0\" || enroot remove --force \"pyxis_$0\"";
        return new ContainerCalls(
                List.of(),
                join(ON_EVERY_NODE, List.of("--container-image=" + image), named, NOTHING),
                List.of(),
                join(
                        List.of("srun", "--export=ALL", "--overlap", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1"),
                        named),
                named,
                false,
                List.of(),
                join(ON_EVERY_NODE, List.of("/bin/sh", "-c", remove, wanted.name)));
    }

    private static ContainerCalls daemon(
            String program, List<String> confinement, Wanted wanted, String folder, List<String> confined) {
        List<String> run = join(
                List.of(program, "run", "--rm", "--init"), confinement, wanted.mountsAs("--volume="), wanted.options);
        List<String> rank = Stream.of(
                        "JOB_ID", "JOB_NODELIST", "JOB_NUM_NODES", "NTASKS", "PROCID", "LOCALID", "NODEID")
                .map(name -> "--env=SLURM_" + name)
                .toList();
        List<String> image = List.of("--entrypoint=", wanted.image.replaceFirst("^docker://", ""));
        List<String> task = join(run, rank, image);
        // If all of the job was killed, the container ends when the scheduler removes the folder.
        List<String> idle = List.of("/bin/sh", "-c", "while [ -e \"$0\" ]; do sleep 2; done", folder + "/plan");
        return new ContainerCalls(
                confined,
                join(run, rank, List.of("--detach", "--name=" + wanted.name), image, idle),
                wanted.probe(task),
                List.of(program, "exec", wanted.name),
                task,
                true,
                List.of(program, "restart", "-t", "0", wanted.name),
                List.of(program, "rm", "--force", wanted.name));
    }

    private static String image(String image, String workspace) {
        boolean relative = image.startsWith(".") || image.matches("[^/:][^:]*\\.(sif|sqsh)");
        return relative ? Path.of(workspace, image).normalize().toString() : image;
    }

    /** One for each place inside, since docker takes no more. Sluice's own win, and then the job's. */
    private static List<Mount> mounts(List<String> own, ContainerSettings settings, Container container)
            throws Unrunnable {
        for (String path : own) {
            if (path.contains(":") || path.contains(",")) {
                throw new Unrunnable("a container cannot mount " + path + ", which holds a colon or a comma");
            }
        }
        Map<Path, Mount> byTarget = new TreeMap<>();
        join(settings.mounts(), container.mounts(), own).stream()
                .map(Mount::parse)
                .forEach(mount -> byTarget.put(mount.target(), mount));
        return List.copyOf(byTarget.values());
    }

    @SafeVarargs
    private static List<String> join(List<String>... parts) {
        List<String> words = new ArrayList<>();
        for (List<String> part : parts) {
            words.addAll(part);
        }
        return words;
    }

    private record Wanted(String name, String image, List<Mount> mounts, List<String> options, boolean hasTasks) {
        boolean isFile() {
            return image.startsWith("/");
        }

        List<String> mountsAs(String option) {
            return mounts.stream().map(mount -> option + mount.argument()).toList();
        }

        List<String> probe(List<String> task) {
            return hasTasks ? join(ON_EVERY_NODE, task, NOTHING) : List.of();
        }
    }
}
