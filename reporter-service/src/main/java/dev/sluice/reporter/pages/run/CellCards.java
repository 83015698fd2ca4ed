package dev.sluice.reporter.pages.run;

import static java.util.stream.Collectors.toMap;

import dev.sluice.api.ArtifactList;
import dev.sluice.api.AttemptDetail;
import dev.sluice.api.RunView;
import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.reporter.artifacts.Artifacts;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.logs.Excerpt;
import dev.sluice.reporter.logs.Excerpts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers what is stored of one run's cells, for the few that a page shows in full. */
final class CellCards {
    private static final int TESTS_AT_A_GLANCE = 3;
    private static final int ERRORS_AT_A_GLANCE = 3;
    private static final int SUMMARY_AT_A_GLANCE = 4_000;
    private static final int MAX_FILES = 200;

    private final History history;
    private final Excerpts excerpts;
    private final Artifacts artifacts;
    private final Instant end;
    private final TestList tests;
    private final Map<AttemptId, TestList.Counts> counts;
    private final Map<AttemptId, ArtifactList.Bundle> bundles;

    CellCards(History history, Excerpts excerpts, Artifacts artifacts, Overview run, TestList tests) {
        this.history = history;
        this.excerpts = excerpts;
        this.artifacts = artifacts;
        this.tests = tests;
        end = run.end();
        counts = tests.counts().stream().collect(toMap(TestList.Counts::attempt, each -> each));
        bundles = artifacts.of(run.info().id()).bundles().stream()
                .collect(toMap(ArtifactList.Bundle::attempt, each -> each));
    }

    /** It asks the database nothing. */
    CellCard brief(ShownCell cell) {
        return new CellCard(cell, attempts(cell, false), List.of(), 0, null);
    }

    CellCard withEvidence(ShownCell cell) {
        return card(cell, false);
    }

    CellCard whole(ShownCell cell) {
        return card(cell, true);
    }

    private CellCard card(ShownCell cell, boolean whole) {
        Optional<AttemptId> newest = ShownCell.newest(cell.view()).map(RunView.Attempt::id);
        List<TestCase> failed = tests.notable().stream()
                .filter(entry -> newest.filter(entry.attempt()::equals).isPresent())
                .map(TestList.Entry::test)
                .filter(test -> test.outcome() == TestCase.Outcome.FAILED)
                .limit(whole ? Long.MAX_VALUE : TESTS_AT_A_GLANCE)
                .toList();
        int allFailed = newest.map(counts::get).map(TestList.Counts::failed).orElse(0);
        Optional<Excerpt> excerpt = newest.flatMap(excerpts::of)
                .map(all -> whole
                        ? all
                        : new Excerpt(
                                all.step(),
                                all.tail(),
                                all.errors().stream().limit(ERRORS_AT_A_GLANCE).toList()));
        return new CellCard(
                cell, attempts(cell, whole), failed, Math.max(0, allFailed - failed.size()), excerpt.orElse(null));
    }

    private List<CellCard.Tried> attempts(ShownCell cell, boolean whole) {
        List<CellCard.Tried> attempts = new ArrayList<>();
        for (RunView.Attempt attempt : cell.view().attempts()) {
            AttemptDetail detail = history.detail(attempt.id());
            String summary = detail.summary();
            attempts.add(
                    0,
                    new CellCard.Tried(
                            attempt,
                            detail,
                            Phases.of(attempt, end),
                            counts.get(attempt.id()),
                            bundles.get(attempt.id()),
                            whole && bundles.containsKey(attempt.id()) ? files(attempt.id()) : List.of(),
                            summary != null && (whole || summary.length() <= SUMMARY_AT_A_GLANCE)
                                    ? Summary.asHtml(summary)
                                    : null));
        }
        return attempts;
    }

    private List<CellCard.Download> files(AttemptId attempt) {
        return artifacts.filesOf(attempt).files().stream()
                .limit(MAX_FILES)
                .map(CellCard.Download::new)
                .toList();
    }
}
