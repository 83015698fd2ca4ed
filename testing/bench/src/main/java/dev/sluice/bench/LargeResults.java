package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.TestList;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.stack.Await;
import dev.sluice.kit.stack.SluiceCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A job's files, from its last line to whoever asks for them. */
final class LargeResults {
    private static final int CASES = 100_000;
    private static final int ROUNDS = 3;

    private LargeResults() {}

    static void tests(Reported site) throws IOException, InterruptedException {
        HostedRepository repository = site.repository("acme/tested", """
                test:
                  junit: [report.xml]
                  steps:
                    - run: |
                        awk 'BEGIN {
                          print "<testsuites><testsuite name=\\"collectives\\">"
                          for (n = 0; n < %s; n++) {
                            printf "<testcase classname=\\"collectives.Ring%%d\\" name=\\"reduces_%%d_elements\\" time=\\"0.012\\">", n / 100, n
                            if (n %% 1000 == 0) printf "<failure message=\\"off by one\\">ring.cu:7: expected %%d</failure>", n
                            print "</testcase>"
                          }
                          print "</testsuite></testsuites>"
                        }' > report.xml
                        echo "$EPOCHREALTIME" > %s/last
                """.formatted(CASES, site.stamps().folder));
        List<Duration> times = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            RunId run = site.start(repository);
            Await.until("the job is over", () -> site.stamps().has("last"));
            TestList.Counts counts = Await.until(
                            "the tests are counted",
                            () -> site.read("/api/v1/runs/" + run + "/tests", TestList.class)
                                    .counts(),
                            all -> !all.isEmpty())
                    .get(0);
            times.add(Duration.between(site.stamps().take("last"), Instant.now()));
            if (counts.failed() != CASES / 1000 || counts.passed() != CASES - counts.failed()) {
                throw new IllegalStateException("miscounted: " + counts);
            }
            site.awaitCollected(run, RunState.FAILED);
        }
        Figures.print("100,000 cases, from the job's last line to the API", Samples.of(times, time -> time));
        Figures.print("  the first of those", times.get(0));
    }

    static void artifact(Reported site) throws IOException, InterruptedException {
        // Random, so that compression gains nothing; numbered, so that no block can stand for another.
        RunId run = site.start(site.repository("acme/heavy", """
                pack:
                  artifacts: [large.bin]
                  steps:
                    - run: |
                        head -c 64M /dev/urandom > block
                        for n in $(seq 32); do echo "$n"; cat block; done | tee large.bin | sha256sum > %1$s/digest
                        echo "$EPOCHREALTIME" > %1$s/last
                """.formatted(site.stamps().folder)));
        Await.until("the job is over", () -> site.stamps().has("last"));
        ArtifactList.Bundle bundle = Await.until(
                        "the artifact is stored",
                        () -> site.read("/api/v1/runs/" + run + "/artifacts", ArtifactList.class)
                                .bundles(),
                        all -> !all.isEmpty())
                .get(0);
        Instant stored = Instant.now();
        SluiceCommand.Result download = SluiceCommand.run(
                site.rig().folder,
                "artifacts",
                run.value(),
                "--output",
                "downloaded",
                "--data",
                site.sluice().data().toString());
        Instant downloaded = Instant.now();
        Path file = site.rig().folder.resolve("downloaded/pack/large.bin");
        if (download.status() != 0
                || !digestOf(file).equals(Files.readString(site.stamps().folder.resolve("digest")))) {
            throw new IllegalStateException("the download is not what the job wrote: " + download);
        }
        Figures.print("an artifact whose download has the job's SHA-256", bundle.bytes(), "bytes");
        Figures.print(
                "  from the job's last line until it is stored",
                Duration.between(site.stamps().take("last"), stored));
        Figures.print("  sluice artifacts --output, as a whole process", Duration.between(stored, downloaded));
        Files.delete(file);
        site.awaitCollected(run, RunState.PASSED);
    }

    private static String digestOf(Path file) throws IOException {
        try (InputStream digest = new ProcessBuilder("sha256sum")
                .redirectInput(file.toFile())
                .start()
                .getInputStream()) {
            return new String(digest.readAllBytes(), UTF_8);
        }
    }
}
