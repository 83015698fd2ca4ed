package dev.sluice.reporter.publish;

import dev.sluice.events.RunInfo;
import dev.sluice.github.CheckRun;
import dev.sluice.github.Checks;
import dev.sluice.github.ExternalId;
import dev.sluice.github.GitHubApp;
import dev.sluice.github.GitHubFailure;
import dev.sluice.messaging.Locks;
import dev.sluice.reporter.history.History;
import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.report.Annotations;
import dev.sluice.reporter.report.Draft;
import dev.sluice.reporter.report.Phase;
import dev.sluice.reporter.report.Report;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Creates and updates a run's checks. GitHub cannot create one idempotently, and an earlier round may have died or lost a
 * reply, so a round looks at the commit's checks once before it creates any.
 */
@Singleton
final class CheckSender {
    private static final Logger LOG = Logger.getLogger(CheckSender.class);
    private static final int INVALID = 422;

    private final GitHubApp github;
    private final SentChecks sentChecks;
    private final History history;
    private final Locks locks;

    CheckSender(GitHubApp github, SentChecks sentChecks, History history, Locks locks) {
        this.github = github;
        this.sentChecks = sentChecks;
        this.history = history;
        this.locks = locks;
    }

    Round begin(Run run, int spent, Instant now) {
        return new Round(run, spent, now);
    }

    final class Round {
        final Budget budget;
        private final RunInfo run;
        private final boolean ended;
        private final Map<String, SentCheck> sent;
        private @Nullable List<CheckRun> onGitHub;
        private @Nullable Boolean newest;

        private Round(Run whole, int spent, Instant now) {
            run = whole.info();
            ended = whole.state().isFinal();
            sent = sentChecks.byExternalId(run.id());
            List<Optional<Shown>> jobs = run.jobs().stream()
                    .map(job -> shown(ExternalId.ofJob(run.id(), job.key())))
                    .toList();
            budget = new Budget(spent, shown(ExternalId.ofPipeline(run.id())), jobs, now);
        }

        void send(Draft<CheckRun.Creation> draft, Budget.Part part) {
            Optional.ofNullable(sent.get(draft.id()))
                    .or(() -> adopt(draft))
                    .ifPresentOrElse(known -> update(known, draft, part), () -> create(draft));
        }

        private Optional<Shown> shown(ExternalId check) {
            return Optional.ofNullable(sent.get(check.toString())).map(Sent::shown);
        }

        private Optional<SentCheck> adopt(Draft<?> draft) {
            if (onGitHub == null) {
                onGitHub = checks().on(run.sha());
            }
            return onGitHub.stream()
                    .filter(found -> draft.id().equals(found.externalId()))
                    .findFirst()
                    .map(found -> remember(draft, found));
        }

        /** GitHub judges by the check of a name that was created last, so a late one would hide a later run's. */
        private void create(Draft<CheckRun.Creation> draft) {
            if (isNewest()) {
                CheckRun.Creation check = draft.render();
                CheckRun created = orBare(check.content(), content -> checks().create(check.with(content)));
                remember(draft, created).created(draft, check, budget);
            }
        }

        /** Asked under the lock, so a later run that is not known yet creates its checks after this round's. */
        private boolean isNewest() {
            if (newest == null) {
                locks.hold("checks " + run.repository().name() + " " + run.sha() + " " + run.check());
                newest = history.laterRunsOnCommit(run)
                        .noneMatch(later -> later.check().equals(run.check()));
            }
            return newest;
        }

        /** A job that is complete is not rendered again for each event of the others, but once more when the run ends. */
        private void update(SentCheck known, Draft<CheckRun.Creation> draft, Budget.Part part) {
            if (part == Budget.Part.JOB && !ended && known.shown().phase() == Phase.COMPLETE) {
                return;
            }
            long id = known.githubId();
            known.bringTo(
                    draft,
                    part,
                    budget,
                    check -> orBare(withNewAnnotations(id, check.content()), content -> checks().update(id, content)));
        }

        /** GitHub appends annotations, and only it knows what became of a write whose reply or commit was lost. */
        private CheckRun.Content withNewAnnotations(long id, CheckRun.Content content) {
            CheckRun.Output output = content.output();
            if (output.annotations().isEmpty()) {
                return content;
            }
            var missing = Annotations.missing(output.annotations(), checks().annotations(id));
            return content.withOutput(new CheckRun.Output(output.title(), output.summary(), missing));
        }

        private CheckRun orBare(CheckRun.Content content, Function<CheckRun.Content, CheckRun> write) {
            try {
                return write.apply(content);
            } catch (GitHubFailure.Refused refused) {
                if (refused.status() != INVALID) {
                    throw refused;
                }
                LOG.warnf("Run %s: %s. Sending the check without its text", run.id(), refused.getMessage());
                return write.apply(Report.bare(content));
            }
        }

        private SentCheck remember(Draft<?> draft, CheckRun created) {
            SentCheck known = new SentCheck(run.id(), draft.id(), created.id());
            sentChecks.persist(known);
            return known;
        }

        private Checks checks() {
            return github.checks(run.repository());
        }
    }
}
