package dev.sluice.scheduler.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.cluster.ClusterFailure;
import dev.sluice.events.CellState;
import dev.sluice.events.Harvest;
import dev.sluice.events.Work;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.Steps;
import dev.sluice.scheduler.harvest.ReportArchive;
import dev.sluice.scheduler.judge.ReportVerdicts;
import dev.sluice.scheduler.judge.ResultRecord;
import dev.sluice.scheduler.judge.Tally;
import dev.sluice.scheduler.judge.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportsTest extends JobScriptFixture {
    private static final String GREEN = "<testsuite><testcase name='a'/></testsuite>";

    /** Each workspace starts with old/r.xml, which is green and dated in the future. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a new report passes             | new/*.xml        | report new/r.xml                            |
            so does one that is rewritten   | old/*.xml        | report old/r.xml                            |
            whatever the clock that dated it| new/*.xml        | report new/r.xml; touch -d 2001-01-01 new/* |
            or one in the scratch folder    | **/r?.xml        | report "$SLUICE_SCRATCH/r1.xml"             |
            or a flaky one                  | new              | report new/r.xml '<flakyFailure/>'          |
            an old report does not          | old/*.xml        | chmod 600 old/r.xml                         | the test reports that match 'old/*.xml' were there before the job
            nor is it counted               | **/*.xml         | report new/r.xml '<skipped/>'               | no test ran: the reports hold 1 test, all skipped
            each pattern must match         | new/*.xml,*.junit| report new/r.xml                            | no test report matches '*.junit'
            a link is no report             | link/*.xml       | report new/r.xml; ln -s new link            | no test report matches 'link/*.xml'
            a report counts once            | new,new/*.xml    | report new/r.xml '<error/>'                 | 1 of 1 test failed: a
            only the first tests are named  | new              | for n in {1..5}; do report new/$n '<error/>'; done | 5 of 5 tests failed: a, a, a and 2 more
            an empty suite is no test       | new              | echo '<testsuite/>' >new/r.xml              | no test ran: the reports hold 0 tests
            an empty file is no report      | new              | report new/r.xml; : >new/s.xml              | a test report cannot be read: new/s.xml, line 1: the file is empty
            reports have a limit            | new              | truncate -s 2G new/r.xml                    | junit matches more than 10,000 reports, or more than 1 GiB of them
            so has their number             | new              | touch new/{0..10000}.xml                    | junit matches more than 10,000 reports, or more than 1 GiB of them
            """)
    void theReportsDecide(String name, String patterns, String script, String reason) throws Exception {
        runWith(patterns, script);
        assertThat(verdict(Duration.ZERO).orElseThrow().reason()).isEqualTo(reason);
        assertThat(verdict(Duration.ZERO).orElseThrow().state())
                .isEqualTo(reason == null ? CellState.PASSED : CellState.FAILED);
    }

    @Test
    void reportsThatTheSharedDiskDoesNotShowYetAreWaitedFor() throws Exception {
        runWith("new", "report new/r.xml");
        Path archive = folder.resolve("reports.tar");
        byte[] whole = Files.readAllBytes(archive);
        Files.write(archive, Arrays.copyOf(whole, 1024));

        assertThat(verdict(Duration.ofSeconds(89))).isEmpty();
        assertThat(verdict(Duration.ofSeconds(90)).map(Verdict::state)).contains(CellState.INFRA_ERROR);
        Files.write(archive, whole);
        Files.writeString(home.resolve("new/r.xml"), "a later job's");
        assertThat(verdict(Duration.ofSeconds(90))).contains(Verdict.PASSED);
    }

    @Test
    void aClusterThatCannotBeReachedGivesNoTally() throws Exception {
        runWith("new", "report new/r.xml");
        var archive = new ReportArchive(watcher.helper(), folders, job, record().reportBytes());
        cluster.close();
        assertThatThrownBy(archive::tally).isInstanceOf(ClusterFailure.class);
    }

    private void runWith(String patterns, String script) throws Exception {
        Files.createDirectory(home.resolve("new"));
        Path old = Files.writeString(Files.createDirectory(home.resolve("old")).resolve("r.xml"), GREEN);
        Files.setLastModifiedTime(old, FileTime.from(Instant.now().plus(Duration.ofDays(1))));
        String report =
                "report() { printf %s \"<testsuite><testcase name='a'$([[ $2 ]] && echo \">$2</testcase>\" || echo '/>')</testsuite>\" >\"$1\"; }; ";
        Harvest harvest = new Harvest(List.of(patterns.split(",", -1)), List.of());
        stage(Specs.work(harvest, List.of(), List.of(), Steps.step("", report + script)));
        assertThat(ended(run())).isZero();
    }

    private Optional<Verdict> verdict(Duration recordAge) {
        ResultRecord record = record();
        Work work = job.spec().work();
        Optional<Tally> tally = ReportVerdicts.needsTally(work, record)
                ? new ReportArchive(watcher.helper(), folders, job, record.reportBytes()).tally()
                : Optional.empty();
        return ReportVerdicts.of(work, record, tally, recordAge);
    }
}
