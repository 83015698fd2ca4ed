package dev.sluice.admission.intake;

import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.PullRequest;
import dev.sluice.messaging.Locks;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Parsed;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Starts the pipelines of a pull request's present head, and cancels the runs of its earlier ones. */
@Singleton
public class PullRequestIntake {
    private static final int MAX_REPORTED_FAULTS = 50;

    private final Settings settings;
    private final GitHubApp github;
    private final Pipelines pipelines;
    private final Runs runs;
    private final Locks locks;
    private final Clock clock;

    PullRequestIntake(Settings settings, GitHubApp github, Pipelines pipelines, Runs runs, Locks locks, Clock clock) {
        this.settings = settings;
        this.github = github;
        this.pipelines = pipelines;
        this.runs = runs;
        this.locks = locks;
        this.clock = clock;
    }

    /**
     * Call it inside a transaction.
     *
     * @return false if GitHub names another head than the webhook did: the webhook is late, or GitHub's answer is
     */
    public boolean admit(PullRequestChanged change) {
        Repository repository = change.repository();
        List<ClusterSettings> clusters = settings.clustersOf(repository.name());
        if (clusters.isEmpty()) {
            return true;
        }
        // Held from the reading of the head until the commit, so that an older head never supersedes a newer one.
        locks.hold(repository.name().toLowerCase(Locale.ROOT) + "#" + change.number());
        GitHubSource source = GitHubSource.of(github, repository);
        PullRequest pull = source.reader().pullRequest(change.number());
        Sha head = pull.head().sha();
        Optional<Sha> wanted = pull.isOpen() ? Optional.of(head) : Optional.empty();
        String reason = pull.isOpen() ? "superseded by " + head.abbreviated() : "the pull request was closed";
        List<Pipelines.Found> found = pull.isOpen() && !pull.isFromFork() ? pipelines.at(source, head) : List.of();
        runs.unfinished(repository, pull.number(), wanted).forEach(run -> runs.cancel(run, reason));
        Occasion occasion = new Occasion(
                source,
                Trigger.PULL_REQUEST,
                new PipelineSource.Commit(head, Optional.of(pull.head().ref())),
                Optional.of(pull.number()),
                change.actor(),
                clock.instant());
        found.stream()
                .filter(pipeline -> !runs.newestCommit(repository, pull.number(), pipeline.key())
                        .equals(wanted))
                .toList()
                .forEach(pipeline -> start(occasion, pipeline, clusters));
        return head.equals(change.head());
    }

    private void start(Occasion occasion, Pipelines.Found found, List<ClusterSettings> clusters) {
        if (found.parsed() instanceof Parsed.Invalid<Pipeline> invalid) {
            List<FileFault> faults = invalid.faults().stream()
                    .limit(MAX_REPORTED_FAULTS)
                    .map(fault -> new FileFault(fault.file(), fault.line(), fault.column(), fault.message()))
                    .toList();
            runs.fail(occasion.newRun(found, List.of()), found.path() + " is not a valid pipeline.", faults);
        } else if (found.parsed() instanceof Parsed.Valid<Pipeline> valid
                && valid.value().on().contains(Trigger.PULL_REQUEST)) {
            try {
                runs.start(Planner.plan(occasion, found, valid.value(), clusters, false));
            } catch (Refusal refusal) {
                runs.fail(occasion.newRun(found, List.of()), refusal.reason(), List.of());
            }
        }
    }
}
