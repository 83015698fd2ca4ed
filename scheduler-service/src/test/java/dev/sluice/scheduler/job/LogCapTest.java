package dev.sluice.scheduler.job;

import static dev.sluice.scheduler.Steps.step;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.events.Harvest;
import dev.sluice.events.LogChunk;
import dev.sluice.events.Step;
import dev.sluice.events.Work;
import dev.sluice.scheduler.Specs;
import dev.sluice.scheduler.Steps;
import dev.sluice.scheduler.log.LogCap;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LogCapTest extends JobScriptFixture {
    @Test
    void aHugeLogKeepsItsHeadAndTailAndSaysWhatIsLeftOut() throws Exception {
        finish(step("", "head -c 500000000 /dev/zero; echo the end"));

        long printed = "==> A step\n".length() + 500_000_000L + "the end\n".length();
        long kept = LogCap.STANDARD.headBytes() + LogCap.STANDARD.tailBytes();
        long size = Files.size(folder.resolve("log"));
        assertThat(size).isBetween(kept, LogCap.MAX_BYTES);
        assertThat(log()).startsWith("==> A step\n");
        assertThat(logs.next(job, LogCap.STANDARD.headBytes(), true).bytes())
                .asString(UTF_8)
                .startsWith("\n==> " + (printed - kept) + " bytes of output are left out here\n");
        assertThat(logs.next(job, size - 8, true).bytes()).asString(UTF_8).isEqualTo("the end\n");
    }

    @Test
    void aStepThatWritesToTheFileItselfStillSendsNoMoreThanTheCap() throws Exception {
        finish(step("", "truncate -s 10G \"$SLUICE_SCRATCH/../log\""));

        LogChunk chunk = logs.next(job, LogCap.MAX_BYTES - 5, true);
        assertThat(chunk.bytes()).hasSize(5);
        assertThat(chunk.last()).isTrue();
    }

    @Test
    void aLogThatFitsInHeadAndTailIsWholeEvenIfADaemonHoldsItOpen() throws Exception {
        connect("", Map.of(), Optional.empty(), new LogCap(15, 100));

        finish(step("", "printf '1234\\0%s\\n' 56789; set -m; sleep 8 &"));

        assertThat(log()).isEqualTo("==> A step\n1234\0" + "56789\n");
    }

    @Test
    void silenceAndRetryTextsAreJudgedByWhatIsLeftOutToo() throws Exception {
        connect("", Map.of(), Optional.empty(), new LogCap(20, 20));
        Step step = step(
                "silence-timeout=3",
                "seq 99; echo Init failed; for i in {1..30}; do echo tick $i; sleep 0.2; done; touch all; exec sleep 100");
        stage(new Work(
                PATIENCE,
                null,
                PATIENCE,
                Map.of(),
                List.of(step),
                List.of("Init failed"),
                List.of(),
                null,
                Harvest.NONE));

        ended(run());

        assertThat(ends()).isEqualTo("0:143:silence");
        assertThat(Files.readString(folder.resolve("log"))).doesNotContain("Init");
        assertThat(record().matched()).contains("Init failed");
        assertThat(home.resolve("all")).exists();
    }

    @Test
    void aVerdictDoesNotWaitForALogThatIsBeingRead() throws Exception {
        finish(step("", "mkfifo \"$SLUICE_SCRATCH/../log-read\""));
        CompletableFuture<String> stuck = CompletableFuture.supplyAsync(this::log);

        await().during(Duration.ofSeconds(1)).atMost(PATIENCE).until(() -> ends().equals("0:0"));

        assertThat(stuck).isNotDone();
        Files.readString(folder.resolve("log-read"));
        assertThat(stuck).succeedsWithin(PATIENCE).isEqualTo("==> A step\n");
    }

    @Test
    void aRetryTextIsFoundAcrossSrunsBreakWhateverStandsBetween() throws Exception {
        String broken = "printf ' 1: %01020dPMIx\\nsrun: error\\n10: other\\n 1:  is down\\n' 0; false";
        stage(Specs.work(Harvest.NONE, List.of(), List.of("PMIx is down"), Steps.step("", broken)));
        ended(run());
        assertThat(record().matched()).contains("PMIx is down");
    }
}
