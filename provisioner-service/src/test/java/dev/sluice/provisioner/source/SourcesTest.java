package dev.sluice.provisioner.source;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Trust;
import dev.sluice.events.Work;
import dev.sluice.github.GitHubApp;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.settings.Settings;
import dev.sluice.slurm.SlurmOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    @Test
    void onlyTheEmbeddedStackReadsItsOwnDisk(@TempDir Path checkout) {
        Settings settings = new Settings(
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Map.of(),
                List.of(),
                Settings.DEFAULT_RETENTION,
                Optional.empty());
        Sources sources = new Sources(settings, new GitHubApp(settings), null, Optional.empty());
        Sha sha = new Sha("1".repeat(40));
        AttemptSpec spec = new AttemptSpec(
                new Repository("local/checkout", null),
                new AttemptSpec.Source(checkout.toUri(), sha, sha),
                Trust.BRANCH,
                "local",
                SlurmOptions.NONE,
                Work.of(List.of()),
                List.of(),
                Provision.PLAIN);

        assertThatThrownBy(() -> sources.open(RunId.random(), spec, line -> {}))
                .isInstanceOf(Obstacle.class)
                .hasMessageContaining("Only the embedded stack");
    }
}
