package dev.sluice.e2e.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.api.RunView;
import dev.sluice.e2e.site.OnTheSite;
import dev.sluice.e2e.site.Site;
import dev.sluice.events.CellState;
import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnTheSite
class LanguageTest {
    private final Site site;

    LanguageTest(Site site) {
        this.site = site;
    }

    @Test
    void inputsAMatrixOutputsWhenAGateAndARetryWorkTogether() {
        HostedRepository repository = site.github.createRepository("quick/language", Map.of(".sluice/ci.yml", """
                on: {pull_request: {inputs: {rocm: "7.14"}}}
                inputs: {rocm: {default: "6.4"}}
                jobs:
                  build:
                    retry: {on-output: [PMIx_Init failed]}
                    steps:
                      - name: Compile
                        kind: build
                        run: |
                          if [ "$SLUICE_ATTEMPT" = 1 ]; then echo "PMIx_Init failed"; exit 1; fi
                          echo "library=rccl-$INPUT_ROCM" >> "$SLUICE_OUTPUT"
                  test:
                    needs: [build]
                    matrix: {net: [ib, tcp]}
                    gate: build
                    env: {LIBRARY: "${{ needs.build.outputs.library }}"}
                    steps:
                      - {name: Unit, run: 'test "$LIBRARY $MATRIX_NET" = "rccl-7.14 ib"'}
                  triage:
                    needs: [test]
                    when: failure
                    steps: [{name: Dump, run: "true"}]
                  publish:
                    if: event.name == 'push'
                    steps: [{name: Upload, run: "false"}]
                """));
        HostedPullRequest pr = site.propose(repository, Map.of("kernel.cu", "faster"));

        Check pipeline = repository.awaitCompleted(pr.head(), "ci");

        assertThat(site.runOf(pipeline).cells())
                .extracting(
                        RunView.Cell::name,
                        RunView.Cell::state,
                        RunView.Cell::advisory,
                        cell -> cell.attempts().size())
                .containsExactly(
                        tuple("build", CellState.PASSED, false, 2),
                        tuple("test (ib)", CellState.PASSED, false, 1),
                        tuple("test (tcp)", CellState.FAILED, true, 1),
                        tuple("triage", CellState.PASSED, false, 1),
                        tuple("publish", CellState.SKIPPED, false, 0));
        assertThat(pipeline.conclusion()).isEqualTo("success");
        assertThat(pipeline.summary()).contains("1 retried", "Failed (advisory)");
        assertThat(Stream.of("build", "test", "triage", "publish")
                        .map(job -> repository
                                .awaitCompleted(pr.head(), "ci / " + job)
                                .conclusion()))
                .containsExactly("success", "failure", "success", "skipped");
    }
}
