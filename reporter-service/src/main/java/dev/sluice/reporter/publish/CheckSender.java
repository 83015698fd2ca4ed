package dev.sluice.reporter.publish;

import dev.sluice.events.RunInfo;
import dev.sluice.github.CheckRun;
import dev.sluice.github.Checks;
import dev.sluice.github.GitHubApp;
import dev.sluice.messaging.Locks;
import dev.sluice.reporter.history.History;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Creates and updates a run's checks. GitHub cannot create one idempotently, and an earlier round may have died or lost a
 * reply, so a round looks at the commit's checks once before it creates any.
 */
@Singleton
final class CheckSender {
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

    /** One for each check, in their order. It calls GitHub only if its check differs from the last one sent. */
    List<Runnable> writes(RunInfo run, List<CheckRun.Creation> wanted) {
        Round round = new Round(run);
        return wanted.stream().<Runnable>map(check -> () -> round.send(check)).toList();
    }

    private final class Round {
        private final RunInfo run;
        private final Map<String, SentCheck> sent;
        private @Nullable List<CheckRun> onGitHub;
        private @Nullable Boolean newest;

        Round(RunInfo run) {
            this.run = run;
            sent = sentChecks.byExternalId(run.id());
        }

        void send(CheckRun.Creation check) {
            Optional.ofNullable(sent.get(check.externalId()))
                    .or(() -> adopt(check))
                    .ifPresentOrElse(known -> update(known, check.content()), () -> create(check));
        }

        private Optional<SentCheck> adopt(CheckRun.Creation check) {
            if (onGitHub == null) {
                onGitHub = checks().on(run.sha());
            }
            return onGitHub.stream()
                    .filter(found -> check.externalId().equals(found.externalId()))
                    .findFirst()
                    .map(found -> remember(check, found));
        }

        /** GitHub judges by the check of a name that was created last, so a late one would hide a later run's. */
        private void create(CheckRun.Creation check) {
            if (isNewest()) {
                remember(check, checks().create(check)).shows(check.content());
            }
        }

        /** Asked under the lock, so a later run that is not known yet creates its checks after this round's. */
        private boolean isNewest() {
            if (newest == null) {
                locks.hold("checks " + run.sha() + " " + run.check());
                newest = history.laterRunsOnCommit(run)
                        .noneMatch(later -> later.check().equals(run.check()));
            }
            return newest;
        }

        /** GitHub appends annotations, so they follow the update, and only those that its answer shows to be missing. */
        private void update(SentCheck known, CheckRun.Content content) {
            known.bringTo(content, () -> {
                List<CheckRun.Annotation> all = content.output().annotations();
                int present = checks().update(known.githubId(), content.withAnnotations(List.of()))
                        .output()
                        .annotationsCount();
                if (present < all.size()) {
                    checks().update(known.githubId(), content.withAnnotations(all.subList(present, all.size())));
                }
            });
        }

        private SentCheck remember(CheckRun.Creation check, CheckRun created) {
            SentCheck known = new SentCheck(run.id(), check, created.id());
            sentChecks.persist(known);
            return known;
        }

        private Checks checks() {
            return github.checks(run.repository());
        }
    }
}
