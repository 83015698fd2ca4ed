package dev.sluice.reporter.publish;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.reporter.access.Links;
import dev.sluice.reporter.artifacts.Artifacts;
import dev.sluice.reporter.history.Summaries;
import dev.sluice.reporter.logs.Excerpt;
import dev.sluice.reporter.logs.Excerpts;
import dev.sluice.reporter.report.Evidence;
import dev.sluice.reporter.tests.Tests;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a run's evidence for one round, inside its transaction. */
@Singleton
final class StoredEvidence {
    private final Links links;
    private final Tests tests;
    private final Artifacts artifacts;
    private final Excerpts excerpts;
    private final Summaries summaries;
    private final Settings settings;

    StoredEvidence(
            Links links, Tests tests, Artifacts artifacts, Excerpts excerpts, Summaries summaries, Settings settings) {
        this.links = links;
        this.tests = tests;
        this.artifacts = artifacts;
        this.excerpts = excerpts;
        this.summaries = summaries;
        this.settings = settings;
    }

    /** @param hasResults false spares the queries for tests, artifacts and excerpts on the way to a verdict */
    Evidence of(RunId run, boolean hasResults) {
        return new Evidence() {
            private final Optional<URI> page = links.run(run);
            private @Nullable List<ArtifactList.Bundle> bundles;

            @Override
            public Optional<URI> page() {
                return page;
            }

            @Override
            public Optional<URI> log(AttemptId attempt) {
                return links.log(attempt);
            }

            @Override
            public TestList tests(List<AttemptId> attempts, int maxNotable) {
                return hasResults && !attempts.isEmpty()
                        ? tests.of(run, attempts, maxNotable)
                        : new TestList(List.of(), List.of());
            }

            @Override
            public Optional<Excerpt> excerpt(AttemptId attempt) {
                return hasResults ? excerpts.of(attempt) : Optional.empty();
            }

            @Override
            public List<ArtifactList.Bundle> artifacts() {
                if (bundles == null) {
                    bundles = hasResults ? artifacts.of(run).bundles() : List.of();
                }
                return bundles;
            }

            @Override
            public boolean hasSummary(AttemptId attempt) {
                return summaries.exists(attempt);
            }

            @Override
            public String summary(AttemptId attempt) {
                return summaries.of(attempt);
            }

            @Override
            public Optional<String> credit(String cluster) {
                return Optional.ofNullable(settings.clusters().get(ClusterSettings.clusterOf(cluster)))
                        .flatMap(ClusterSettings::credit);
            }
        };
    }
}
