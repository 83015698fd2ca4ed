package dev.sluice.scheduler;

import static dev.sluice.scheduler.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.api.TestCase;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.CellState;
import dev.sluice.events.ClusterEvent.ClusterContacted;
import dev.sluice.events.Harvest;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.Step;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.slurm.SbatchOption;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@QuarkusTest
@EnabledIf("dev.sluice.kit.slurm.SlurmLab#isExpected")
class HarvestTest extends SchedulerFixture {
    private static final String GREEN = "echo '<testsuite><testcase name=\"ok\"/></testsuite>'";
    private static final List<String> XML = List.of("*.xml");
    private static final Harvest BOTH = new Harvest(XML, List.of("out"));

    @Inject
    EntityManager database;

    @Test
    void aRecordedFailureFailsTheCellAndItsTextIsMasked() throws IOException {
        Files.writeString(JobLab.secretFile(lab), "s3cr3t<value");
        String report = "<testsuite name='s'><testcase name='a'/><testcase name='b s3cr3t&lt;value'>"
                + "<failure>$PWD/t.cc:4\ns3cr3t&lt;value</failure></testcase></testsuite>";
        Work work = Specs.work(
                new Harvest(XML, List.of("**")),
                List.of("TOKEN"),
                List.of(),
                step("kind=build", "true"),
                test("echo \"" + report + "\" >a.xml; printf '<testsuite>\\n<oops' >$SLUICE_SCRATCH/b.xml"));
        AttemptId id = start("beta", Trust.BRANCH, Map.of(), work);

        AttemptFinished end = ending(id);

        assertThat(end.verdict()).isEqualTo(CellState.FAILED);
        assertThat(end.failedStep()).isEqualTo(1);
        assertThat(end.reason())
                .startsWith(
                        "1 of 2 tests failed: s.b ************; a test report cannot be read: b.xml, line 2: malformed");
        assertThat(reporter.tests.get(id)).extracting(TestCase::file).containsExactly(null, "t.cc", null);
        assertThat(reporter.tests.get(id).toString()).doesNotContain("s3cr3t").contains("b.xml, line 2");
        assertThat(reporter.artifacts.get(id).files()).containsOnlyKeys("a.xml", "b.xml");
    }

    @Test
    void aLargeReportIsReadToItsLastCase() {
        AttemptId id = harvesting("machine", new Harvest(XML, List.of()), test("""
                { echo '<testsuite>'; seq -f '<testcase classname="suite" name="case %.0f" time="0.01"/>' 99999
                  echo '<testcase name="last"><error/></testcase></testsuite>'; } >r.xml"""));

        assertThat(ending(id).reason()).isEqualTo("1 of 100000 tests failed: last");
        assertThat(reporter.tests.get(id)).hasSize(100_000);
        assertThat(reporter.artifacts).doesNotContainKey(id);
    }

    @Test
    void artifactsAreOnlyWhatLiesInside() {
        List<String> patterns = List.of("out", "**/*.log", "door/*", "door", "a+(b)?.txt", "nothing");
        AttemptId id = harvesting("beta", new Harvest(List.of(), patterns), test("""
                mkdir -p out/deep sub/.git "$HOME/outside"; echo private >"$HOME/outside/x.log"
                ln -s "$HOME/outside" door; ln -s ../../outside out/up; ln -s /etc/hostname out/absolute
                ln -s ../tool out/deep/link; ln -s .. out/top; ln -s top/.. out/trick; mkfifo out/pipe
                echo run >out/tool; chmod +x out/tool; ln out/tool out/twin; echo g >sub/.git/g.log; echo n >other
                echo odd >$'out/-a \\\\n\\n\\xc3\\xa9'; echo long >"out/$(printf %0200d 0)"; echo q >$'a+(b)\\xc3\\xa9.txt'
                echo top >top.log; echo s >sub/s.log; echo scratch >"$SLUICE_SCRATCH/t.log"
                head -c 9000000 /dev/zero >out/large"""));

        assertThat(ending(id).verdict()).isEqualTo(CellState.PASSED);
        assertThat(reporter.artifacts.get(id).problem()).isEmpty();
        assertThat(reporter.artifacts.get(id).files())
                .isEqualTo(Map.ofEntries(
                        Map.entry("out/deep/link", "-> ../tool"),
                        Map.entry("out/top", "-> .."),
                        Map.entry("out/tool", "run*"),
                        Map.entry("out/twin", "run*"),
                        Map.entry("out/-a \\n\né", "odd"),
                        Map.entry("out/" + "0".repeat(200), "long"),
                        Map.entry("out/large", "9000000 bytes"),
                        Map.entry("a+(b)é.txt", "q"),
                        Map.entry("top.log", "top"),
                        Map.entry("sub/s.log", "s"),
                        Map.entry("t.log", "scratch")));
    }

    @Test
    void aFailureATimeoutAndACancelAreCollectedToo() {
        String write = GREEN + " >r.xml; echo kept >out; ";
        AttemptId cancelled = harvesting("machine", BOTH, test(write + UNTIL_GO));
        Map<AttemptId, CellState> ends = Map.of(
                harvesting("beta", BOTH, test(write + "false")),
                CellState.FAILED,
                harvesting("machine", BOTH, step("timeout=3", write + UNTIL_GO)),
                CellState.TIMED_OUT,
                cancelled,
                CellState.CANCELLED);
        awaitLog(cancelled, "waiting");
        topics.publish(new CancelRequested(cancelled, "machine"));

        ends.forEach((id, verdict) -> {
            assertThat(ending(id).verdict()).isEqualTo(verdict);
            assertThat(ending(id).failedStep()).isEqualTo(id.equals(cancelled) ? null : 0);
            assertThat(reporter.tests.get(id)).hasSize(1);
            assertThat(reporter.artifacts.get(id).files()).isEqualTo(Map.of("out", "kept"));
        });
    }

    @Test
    void whatIsMissingFromAnArchiveIsSaid() {
        Harvest out = new Harvest(List.of(), List.of("out"));
        AttemptId none = harvesting("machine", out, test("true"));
        AttemptId large = harvesting("machine", out, test("truncate -s 21G out"));
        AttemptId twice = harvesting("machine", out, test("echo first >out; echo second >$SLUICE_SCRATCH/out"));
        AttemptId locked = harvesting("machine", out, test("mkdir out; touch out/a out/b; chmod 0 out/b"));
        List.of(none, large, twice, locked).forEach(this::ending);

        assertThat(reporter.artifacts.get(none)).isEqualTo(new StandInReporter.Artifacts(Map.of(), ""));
        assertThat(reporter.artifacts.get(large).files()).isEmpty();
        assertThat(reporter.artifacts.get(large).problem()).endsWith("limit of 20 GiB");
        assertThat(reporter.artifacts.get(twice).files()).isEqualTo(Map.of("out", "first"));
        assertThat(reporter.artifacts.get(twice).problem()).contains("out is left out");
        assertThat(reporter.artifacts.get(locked).files()).containsOnlyKeys("out/a");
        assertThat(reporter.artifacts.get(locked).problem()).contains("out/b", "Permission denied");
        lab.asAdmin("rm", workspace(large) + "/out");
    }

    @Test
    void aFileThatChangesWhileItIsReadIsReadAgain() {
        AtomicInteger uploads = new AtomicInteger();
        AttemptId id =
                harvesting("machine", new Harvest(List.of(), List.of("out")), test("truncate -s 64M out; " + UNTIL_GO));
        reporter.manners.put(id, what -> {
            if (uploads.incrementAndGet() == 1) {
                await().atMost(PATIENCE).until(() -> isBeingPacked(id));
                lab.asAdmin("truncate", "-s", "1000", workspace(id) + "/out");
            }
            return StandInReporter.TAKE;
        });
        go(id);

        ending(id);
        assertThat(reporter.artifacts.get(id))
                .isEqualTo(new StandInReporter.Artifacts(Map.of("out", "1000 bytes"), ""));
        assertThat(uploads).hasValue(2);
    }

    private boolean isBeingPacked(AttemptId id) {
        return lab.asAdmin("bash", "-c", "ls -l /proc/[0-9]*/fd/ 2>/dev/null; true")
                .contains(workspace(id) + "/out");
    }

    @Test
    void anOutageIsWaitedOutAndARefusalIsFinal() {
        AtomicInteger refusals = new AtomicInteger();
        AtomicInteger failures = new AtomicInteger();
        Step write = test(GREEN + " >r.xml; touch out; " + UNTIL_GO);
        AttemptId refused = harvesting("machine", BOTH, write);
        AttemptId delayed = harvesting("machine", BOTH, write);
        reporter.manners.put(
                refused, what -> what.equals("tests") && refusals.incrementAndGet() > 0 ? 400 : StandInReporter.TAKE);
        reporter.manners.put(delayed, what -> failures.incrementAndGet() <= 2 ? 503 : StandInReporter.TAKE);
        List.of(refused, delayed).forEach(this::go);

        assertThat(ending(refused).verdict()).isEqualTo(CellState.PASSED);
        ending(delayed);
        assertThat(refusals).hasValue(1);
        assertThat(reporter.tests).containsKey(delayed).doesNotContainKey(refused);
        assertThat(reporter.artifacts).containsKeys(delayed, refused);
    }

    @Test
    void aStalledUploadHoldsUpNoOtherAttemptAndTheNextOwnerRepeatsIt() throws InterruptedException {
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch over = new CountDownLatch(1);
        AttemptId stalled =
                harvesting("machine", new Harvest(List.of(), List.of("out")), test("truncate -s 64M out; " + UNTIL_GO));
        reporter.manners.put(stalled, what -> {
            reporter.manners.remove(stalled);
            begun.countDown();
            over.await();
            throw new IOException("its sender is gone");
        });
        go(stalled);
        try {
            assertThat(begun.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
            assertThat(ending(harvesting("machine", BOTH, test(GREEN + " >r.xml")))
                            .verdict())
                    .isEqualTo(CellState.PASSED);
            assertThat(event(AttemptFinished.class, stalled).verdict()).isEqualTo(CellState.PASSED);
            assertThat(results(stalled)).noneMatch(AttemptCollected.class::isInstance);

            takeOver("machine");

            ending(stalled);
            assertThat(reporter.artifacts.get(stalled).files()).isEqualTo(Map.of("out", (64 << 20) + " bytes"));
        } finally {
            over.countDown();
        }
    }

    /** To this instance it is as if another had owned the cluster in between. */
    private void takeOver(String cluster) {
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeQuery("update shard set epoch = epoch + 1 where name = ?1")
                        .setParameter(1, cluster)
                        .executeUpdate());
        QuarkusTransaction.requiringNew()
                .run(() -> database.createNativeQuery(
                                "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and granted"
                                        + " and (classid::bigint << 32 | objid::bigint) = hashtextextended(?1, 0)")
                        .setParameter(1, "owner of " + cluster)
                        .getResultList());
    }

    @Test
    void ranksAreLabelledUnlessThatCouldBreakASecret() throws IOException {
        String secret = "a-secret-across-the-break";
        Files.writeString(JobLab.secretFile(lab), secret);
        String longLine = "printf '%01015d%s\\n' 0 ";
        AttemptId labelled = start(
                "beta",
                Trust.BRANCH,
                Map.of(SbatchOption.NTASKS_PER_NODE, "2"),
                Specs.work(
                        Harvest.NONE,
                        List.of(),
                        List.of("PMIx is unreachable"),
                        step("srun=--ntasks=2", "printf partial"),
                        step("srun=--ntasks=1", longLine + "'PMIx is unreachable'; false")));
        AttemptId masked = start(
                "beta",
                Trust.BRANCH,
                Map.of(),
                Specs.work(List.of("TOKEN"), null, step("srun=--label", longLine + "$TOKEN")));

        assertThat(ending(labelled).reason()).as(log(labelled)).contains("retry.on-output");
        assertThat(log(labelled)).contains("\n0: partial\n", "\n1: partial\n", "0PMIx is u\n", "\n0: nreachable\n");
        ending(masked);
        assertThat(log(masked)).isEqualTo("==> A step\n" + "0".repeat(1015) + "*".repeat(secret.length()) + "\n");
    }

    @Test
    void theSbatchLineIsToldAsAShellWouldTakeIt() {
        AttemptId id = start("beta", Map.of(SbatchOption.NODES, "2", SbatchOption.NODELIST, "b[1-2]"), test("true"));
        ending(id);
        Path folder = folders().resolve(id.toString());
        assertThat(event(AttemptQueued.class, id).command())
                .startsWith("sbatch --parsable --no-requeue ")
                .contains(" '--nodelist=b[1-2]' ", " --job-name=" + name(id))
                .endsWith(folder + "/job.sh " + folder);
    }

    @Test
    void eachLoginsStateIsTold() {
        topics.await(ClusterContacted.class, news -> news.login().equals("beta") && news.problem() == null);
        topics.await(ClusterContacted.class, news -> news.login().equals("dead"));
        assertThat(topics.all(ClusterContacted.class, news -> news.login().equals("dead")))
                .allMatch(news -> news.problem() != null);
    }

    private AttemptId harvesting(String cluster, Harvest harvest, Step step) {
        return start(cluster, Trust.BRANCH, Map.of(), Specs.work(harvest, List.of(), List.of(), step));
    }
}
