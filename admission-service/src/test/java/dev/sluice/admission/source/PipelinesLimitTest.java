package dev.sluice.admission.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Repository;
import dev.sluice.events.Sha;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PipelinesLimitTest {
    private static final byte[] PIPELINE = "on: manual\njobs: {a: {steps: [{run: x}]}}".getBytes(UTF_8);

    @Test
    void aHundredPipelinesAreReadAndTheNextIsRefused() {
        List<Pipelines.Found> found = new Pipelines().at(new Copies(101), new Sha("a".repeat(40)));
        assertThat(found.subList(0, 100)).allMatch(file -> file.valid().isPresent());
        assertThat(found.get(100).parsed()).asString().contains("at most 100 pipelines");
    }

    private record Copies(int count) implements PipelineSource {
        @Override
        public Repository repository() {
            return new Repository("acme/rocket", 1L);
        }

        @Override
        public List<Listed> list(Sha commit) {
            return IntStream.range(0, count)
                    .mapToObj(n -> new Listed(".sluice/p" + n + ".yml", "blob", PIPELINE.length))
                    .toList();
        }

        @Override
        public Optional<byte[]> read(String path, Sha commit) {
            return Optional.of(PIPELINE);
        }

        @Override
        public URI gitUrl() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Commit resolve(Optional<String> ref, Optional<Sha> sha) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean owns(Sha commit, Optional<String> likeliest) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<Sha> defaultTip() {
            throw new UnsupportedOperationException();
        }
    }
}
