package dev.sluice.reporter.report;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.logs.Excerpt;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Evidence that a test fills in. */
public final class GivenEvidence implements Evidence {
    public final List<TestList.Entry> tests = new ArrayList<>();
    public final Map<AttemptId, Excerpt> excerpts = new HashMap<>();
    final List<ArtifactList.Bundle> bundles = new ArrayList<>();
    final Map<AttemptId, String> summaries = new HashMap<>();
    Optional<URI> page = Optional.empty();
    Optional<String> credit = Optional.empty();
    int summariesRead;

    @Override
    public Optional<URI> page() {
        return page;
    }

    @Override
    public Optional<URI> log(AttemptId attempt) {
        return page.map(run -> URI.create(run + "/logs/" + attempt));
    }

    @Override
    public TestList tests(List<AttemptId> attempts, int maxNotable) {
        Set<AttemptId> wanted = Set.copyOf(attempts);
        List<TestList.Entry> found =
                tests.stream().filter(entry -> wanted.contains(entry.attempt())).toList();
        return new TestList(
                found.stream()
                        .map(entry -> entry.test().outcome() == TestCase.Outcome.FLAKY
                                ? new TestList.Counts(entry.attempt(), 0, 0, 0, 1)
                                : new TestList.Counts(entry.attempt(), 0, 1, 0, 0))
                        .toList(),
                found.stream().limit(maxNotable).toList());
    }

    @Override
    public Optional<Excerpt> excerpt(AttemptId attempt) {
        return Optional.ofNullable(excerpts.get(attempt));
    }

    @Override
    public List<ArtifactList.Bundle> artifacts() {
        return bundles;
    }

    @Override
    public boolean hasSummary(AttemptId attempt) {
        return summaries.containsKey(attempt);
    }

    @Override
    public String summary(AttemptId attempt) {
        summariesRead++;
        return summaries.get(attempt);
    }

    @Override
    public Optional<String> credit(String cluster) {
        return credit;
    }
}
