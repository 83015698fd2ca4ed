package dev.sluice.reporter.report;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.logs.Excerpt;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** What is stored of one run beside its history. A report asks only for what it has room to show. */
public interface Evidence {
    Optional<URI> page();

    Optional<URI> log(AttemptId attempt);

    /** The counts of these attempts, and the first of their failed and flaky tests. */
    TestList tests(List<AttemptId> attempts, int maxNotable);

    Optional<Excerpt> excerpt(AttemptId attempt);

    List<ArtifactList.Bundle> artifacts();

    boolean hasSummary(AttemptId attempt);

    String summary(AttemptId attempt);

    Optional<String> credit(String cluster);
}
