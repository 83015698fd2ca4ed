package dev.sluice.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Priority                             | Jobs with a higher priority are ahead of it (Priority)
            ReqNodeNotAvail, UnavailableNodes:a1 | Nodes that it needs are down, drained or reserved (ReqNodeNotAvail, UnavailableNodes:a1)
            QOSMaxJobsPerUserLimit               | A limit of its QOS is reached (QOSMaxJobsPerUserLimit)
            AssocGrpGRES                         | A limit of its Slurm account is reached (AssocGrpGRES)
            QOSMaxWallDurationPerJobLimit        | It asks for more than its QOS allows one job (QOSMaxWallDurationPerJobLimit)
            cluster ruby is paused               | cluster ruby is paused
            """)
    void slurmsCodeIsExplainedAndKept(String reason, String words) {
        assertThat(Waiting.inWords(new RunView.Pending(reason, null))).isEqualTo(words);
    }
}
