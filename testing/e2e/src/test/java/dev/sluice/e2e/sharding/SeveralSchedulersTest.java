package dev.sluice.e2e.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Database;
import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Servers;
import dev.sluice.kit.stack.Topics;
import dev.sluice.slurm.SlurmOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scheduler processes beside one another, on one Kafka and one database. The test plays the other services. */
class SeveralSchedulersTest {
    private static final String IN_THREE_ACTS = """
            cue() { for _ in {1..3000}; do [[ -e $1 ]] && return; sleep 0.1; done; return 1; }
            echo ran >>runs
            echo before; cue alone
            echo unwatched; cue end
            echo after
            """;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Servers servers;
    private Database database;
    private Topics topics;
    private Sshd ruby;
    private Sshd desk;

    @TempDir
    Path folder;

    @BeforeEach
    void setUp() throws Exception {
        ruby = closing(Sshd.before(SlurmLab.get().beta()));
        desk = closing(Sshd.with());
        // It takes connections, and never says a word.
        ServerSocket silent = closing(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        servers = closing(Servers.start());
        database = servers.newDatabase();
        topics = closing(new Topics(servers.kafka()));
        Files.writeString(folder.resolve("token"), Scheduler.TOKEN);
        Files.writeString(folder.resolve("sluice.yml"), """
                api-tokens:
                  test: {token-file: token, role: read}
                clusters:
                  dead: {root: /apps/sluice, ssh: %s}
                  ruby: {root: %s/sluice, ssh: %s}
                  desk: {root: %s/sluice, ssh: %s, type: host, slots: 2}
                """.formatted(
                        ruby.yaml().replace("port: " + ruby.port(), "port: " + silent.getLocalPort()),
                        ruby.home(),
                        ruby.yaml(),
                        desk.home(),
                        desk.yaml()));
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void aStandbyTakesOverRunningJobsFromAKilledAndAFrozenOwner() throws Exception {
        Scheduler first = scheduler("dead,ruby");
        Scheduler second = scheduler("desk");
        first.await("dead=owner ruby=owner");
        second.await("desk=owner");
        Scheduler standby = scheduler("");
        AttemptId stuck = start("dead", ruby, "true");
        AttemptId slurm = start("ruby", ruby, IN_THREE_ACTS);
        AttemptId host = start("desk", desk, IN_THREE_ACTS);
        awaitLog(slurm, "before");
        awaitLog(host, "before");
        standby.await("dead=standby desk=standby ruby=standby");
        assertThat(List.of(ruby.connectionsSoFar(), desk.connectionsSoFar())).containsOnly(1L);

        first.signal("KILL");
        Files.createFile(workspace(ruby, slurm).resolve("alone"));
        standby.await("dead=owner desk=standby ruby=owner");
        awaitLog(slurm, "unwatched");

        second.signal("STOP");
        desk.stop();
        Files.createFile(workspace(desk, host).resolve("alone"));
        desk.start();
        standby.await("dead=owner desk=owner ruby=owner");
        awaitLog(host, "unwatched");
        second.signal("CONT");
        second.await("desk=standby");

        finishOnce(ruby, slurm);
        finishOnce(desk, host);
        assertThat(verdict(start("desk", desk, "true"))).isEqualTo(CellState.PASSED);
        assertThat(ruby.connectionsSoFar()).isEqualTo(2);
        assertThat(topics.all(AttemptFinished.class, end -> end.attempt().equals(stuck)))
                .isEmpty();
        assertThat(scheduler("rubi").awaitEnd()).contains("SLUICE_CLUSTERS names 'rubi'");
    }

    private void finishOnce(Sshd cluster, AttemptId id) throws IOException {
        Files.createFile(workspace(cluster, id).resolve("end"));
        assertThat(verdict(id)).isEqualTo(CellState.PASSED);
        topics.await(AttemptCollected.class, collected -> collected.attempt().equals(id));
        assertThat(log(id)).isEqualTo("==> Test\nbefore\nunwatched\nafter\n");
        assertThat(workspace(cluster, id).resolve("runs")).hasContent("ran");
    }

    private Scheduler scheduler(String clusters) throws IOException {
        return closing(new Scheduler(folder.resolve("sluice.yml"), database, servers.kafka(), clusters));
    }

    private AttemptId start(String cluster, Sshd login, String script) throws IOException {
        AttemptId id = new AttemptId(RunId.random(), 0, 1);
        String workspace = workspace(login, id).toString();
        Sshd.run("install", "-d", "-o", login.user(), workspace);
        Sha sha = new Sha("a".repeat(40));
        topics.publish(new AttemptRequested(
                id,
                new AttemptSpec(
                        new Repository("acme/rocket", null),
                        new AttemptSpec.Source(URI.create("file:///rocket"), sha, sha),
                        Trust.BRANCH,
                        cluster,
                        SlurmOptions.NONE,
                        Work.of(List.of(Step.of("Test", StepKind.TEST, script))),
                        List.of(),
                        Provision.PLAIN)));
        topics.publish(new WorkspaceReady(id, workspace, workspace + "/.sluice", Map.of(), List.of()));
        return id;
    }

    private static Path workspace(Sshd login, AttemptId id) {
        return login.home().resolve(id.toString());
    }

    private CellState verdict(AttemptId id) {
        return topics.await(AttemptFinished.class, end -> end.attempt().equals(id))
                .verdict();
    }

    private void awaitLog(AttemptId id, String text) {
        topics.await(
                LogChunk.class, chunk -> chunk.attempt().equals(id) && new String(chunk.bytes(), UTF_8).contains(text));
    }

    /** A new owner may send the last chunk again, so each is laid at its offset. A gap would show as NULs. */
    private String log(AttemptId id) {
        byte[] log = new byte[0];
        for (LogChunk chunk :
                topics.all(LogChunk.class, chunk -> chunk.attempt().equals(id))) {
            log = Arrays.copyOf(log, Math.max(log.length, (int) chunk.offset() + chunk.bytes().length));
            System.arraycopy(chunk.bytes(), 0, log, (int) chunk.offset(), chunk.bytes().length);
        }
        return new String(log, UTF_8);
    }

    private <T extends AutoCloseable> T closing(T thing) {
        opened.push(thing);
        return thing;
    }
}
