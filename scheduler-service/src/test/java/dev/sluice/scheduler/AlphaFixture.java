package dev.sluice.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptPending;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.RunId;
import dev.sluice.events.Step;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** For tests that harm a cluster: they have {@link ChattySite} to themselves. Nodes a1 and a2 are free. */
abstract class AlphaFixture extends SchedulerFixture {
    final LabCluster alpha = SlurmLab.get().alpha();

    /** @param options such as nodes=2, with spaces between */
    static AttemptSpec spec(String cluster, String options, Step... steps) {
        return Specs.of(cluster, slurm(options), Duration.ofMinutes(10), Map.of(), List.of(steps));
    }

    static SlurmOptions slurm(String options) {
        return new SlurmOptions(Arrays.stream(options.split(" ", -1))
                .filter(option -> !option.isEmpty())
                .map(option -> option.split("=", 2))
                .collect(Collectors.toMap(pair -> SbatchOption.named(pair[0]).orElseThrow(), pair -> pair[1])));
    }

    static AttemptSpec with(AttemptSpec spec, String repository, String... avoidNodes) {
        return new AttemptSpec(
                new Repository(repository, null),
                spec.source(),
                spec.trust(),
                spec.cluster(),
                spec.slurm(),
                spec.work(),
                List.of(avoidNodes),
                Provision.PLAIN);
    }

    AttemptId onAlpha(String options, String script) {
        return start(spec("alpha", options, test(script)));
    }

    AttemptId start(AttemptSpec spec) {
        return cells(spec, 0).get(0);
    }

    /** Of one run. As in admission and the provisioner, all are requested before any is ready. */
    List<AttemptId> cells(AttemptSpec spec, int... cells) {
        RunId run = RunId.random();
        List<AttemptId> ids = Arrays.stream(cells)
                .mapToObj(cell -> new AttemptId(run, cell, 1))
                .toList();
        for (AttemptId id : ids) {
            lab.asAdmin("install", "-d", "-o", lab.user(), workspace(id).toString());
            topics.publish(new AttemptRequested(id, spec));
        }
        ids.forEach(id -> topics.publish(ready(id)));
        return ids;
    }

    String job(AttemptId id) {
        return Objects.requireNonNull(event(AttemptQueued.class, id).job());
    }

    AttemptPending pending(AttemptId id, String words) {
        return topics.await(
                AttemptPending.class,
                event -> event.attempt().equals(id) && event.reason().contains(words));
    }

    String state(String job) {
        return alpha.asAdmin("squeue", "-h", "-t", "all", "-o", "%T", "-j", job);
    }

    void awaitState(String job, String state) {
        await().atMost(PATIENCE).until(() -> state(job).equals(state));
    }

    void awaitWaiting(String cluster, int attempts) {
        await().atMost(PATIENCE)
                .until(() -> clusterStatus(cluster).path("ready").asInt() == attempts);
    }

    void assertPassed(Collection<AttemptId> ids) {
        ids.forEach(
                id -> assertThat(ending(id).verdict()).as(ending(id).reason()).isEqualTo(CellState.PASSED));
    }

    Path folder(AttemptId id) {
        return alpha.root().resolve("attempts-" + installation.id()).resolve(id.toString());
    }

    List<String> calls() throws IOException {
        return Files.readAllLines(alpha.home().resolve("calls"));
    }
}
