package dev.sluice.reporter.pages.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.ClusterEvent.CachedTree;
import dev.sluice.reporter.clusters.ClusterState;
import dev.sluice.reporter.history.ClusterLoad;
import dev.sluice.settings.ApiToken;
import dev.sluice.settings.RepositoryPattern;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.Settings;
import dev.sluice.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCardTest {
    private static final Instant NOW = Instant.parse("2027-01-04T12:00:00Z");
    private static final List<ClusterState> STATES = List.of(
            new ClusterState("ruby", null, NOW.minusSeconds(200), List.of(tree("a/one"), tree("b/secret"))),
            new ClusterState("jade", "no route", NOW, List.of()),
            new ClusterState("onyx", null, NOW.minusSeconds(3600), List.of()));
    private static final List<ClusterLoad> LOADS = List.of(
            new ClusterLoad("ruby", "1", "a/one", "ci", 1L, 2L),
            new ClusterLoad("ruby", "2", "b/secret", "ci", 10L, 20L));

    private Settings settings;

    @BeforeEach
    void load(@TempDir Path folder) throws IOException {
        settings = SettingsFile.load(Files.writeString(folder.resolve("sluice.yml"), """
                clusters:
                  ruby: {type: slurm, root: /r}
                  jade: {type: slurm, root: /j}
                  onyx: {type: slurm, root: /o}
                  opal: {type: slurm, root: /p}
                repositories:
                  a/*: {clusters: [ruby]}
                  a/special: {clusters: [jade]}
                  b/secret: {clusters: [ruby, onyx]}
                """), Map.of());
    }

    @Test
    void silenceIsToldApartFromGoodAndBadNews() {
        assertThat(seenBy())
                .map(card -> card.settings().name() + " "
                        + card.accounts().get(0).label().text())
                .containsExactlyInAnyOrder(
                        "ruby reachable", "jade not reachable", "onyx not heard of lately", "opal not heard of yet");
    }

    @Test
    void aTokenSeesOnlyTheClustersOfItsRepositories() {
        assertThat(seenBy("A/*")).map(card -> card.settings().name()).containsExactlyInAnyOrder("ruby", "jade");
        assertThat(seenBy("a/special")).map(card -> card.settings().name()).containsExactly("jade");
        assertThat(seenBy("c/*")).isEmpty();
    }

    @Test
    void aSharedClusterShowsOnlyTheTokensQueueAndCache() {
        ClusterCard ruby = seenBy("a/one").get(0);

        assertThat(ruby.loads()).containsExactly(LOADS.get(0));
        assertThat(ruby.accounts().get(0).trees()).containsExactly(tree("a/one"));
    }

    private List<ClusterCard> seenBy(String... patterns) {
        ApiToken token = new ApiToken(
                "t",
                new SecretFile("t", Path.of("t")),
                ApiToken.Role.READ,
                Stream.of(patterns).map(RepositoryPattern::new).toList());
        return ClusterCard.seenBy(token, settings, STATES, LOADS, NOW);
    }

    private static CachedTree tree(String repository) {
        return new CachedTree(repository, "cuda", "12", 1, 0);
    }
}
