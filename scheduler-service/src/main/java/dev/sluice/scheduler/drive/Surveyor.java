package dev.sluice.scheduler.drive;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Event;
import dev.sluice.scheduler.attempt.Attempt;
import dev.sluice.scheduler.attempt.Attempts;
import dev.sluice.scheduler.attempt.LiveJob;
import dev.sluice.scheduler.attempt.Phase;
import dev.sluice.scheduler.backend.Backend;
import dev.sluice.scheduler.backend.Survey;
import dev.sluice.scheduler.backend.Survey.Absent;
import dev.sluice.scheduler.backend.Survey.Ended;
import dev.sluice.scheduler.backend.Survey.Pending;
import dev.sluice.scheduler.backend.Survey.Presence;
import dev.sluice.scheduler.backend.Survey.Running;
import dev.sluice.scheduler.drive.SurveyTimer.Need;
import dev.sluice.scheduler.job.Launch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks the back end about all of one login's jobs at once, and records what has changed. */
final class Surveyor {
    private final Backend backend;
    private final Ledger ledger;
    private final Orphans orphans;
    private final Runnable cancelsDue;
    private final Clock clock;
    private final SurveyTimer timer;

    Surveyor(Backend backend, Ledger ledger, Orphans orphans, Runnable cancelsDue, Clock clock) {
        this.backend = backend;
        this.ledger = ledger;
        this.orphans = orphans;
        this.cancelsDue = cancelsDue;
        this.clock = clock;
        timer = new SurveyTimer(backend.pace());
    }

    /** Returns when the next round is due, unless something is recorded before. */
    Duration round() {
        Duration wait = timer.next(need(), clock.instant());
        if (wait.isZero()) {
            try {
                ledger.tolerating(this::survey);
            } finally {
                timer.surveyed(clock.instant());
                cancelsDue.run();
            }
        }
        return wait;
    }

    private Need need() {
        Attempts.Census census = ledger.attempts().census(ledger.login());
        if (census.stuck() > 0) {
            return Need.URGENT;
        }
        if (census.unexplained() > 0) {
            return Need.CURIOUS;
        }
        return census.live() > 0 || orphans.anyLeft() ? Need.ROUTINE : Need.IDLE;
    }

    private void survey() {
        List<LiveJob> live = ledger.attempts().live(ledger.login());
        Set<AttemptId> ids = live.stream().map(LiveJob::id).collect(Collectors.toSet());
        Survey survey = backend.survey(ids);
        Map<AttemptId, News> news = new HashMap<>();
        for (LiveJob job : live) {
            Presence presence = survey.of(job.id(), Optional.ofNullable(job.job()));
            if (job.avoiding() && presence instanceof Pending pending && pending.lacksNodes()) {
                stopAvoiding(job.id(), pending);
            } else if (isNews(job, presence)) {
                news.put(job.id(), new News(job.phase(), presence));
            }
        }
        ledger.change(news.keySet(), attempt -> record(attempt, Objects.requireNonNull(news.get(attempt.id()))));
        orphans.sweep(survey, ids);
    }

    private static boolean isNews(LiveJob job, Presence presence) {
        if (presence instanceof Pending pending) {
            return job.phase() == Phase.UNCLEAR
                    || job.cancelSent()
                    || pending.hopeless()
                    || job.isNews(pending.reason(), pending.expectedStart().orElse(null));
        }
        return !(presence instanceof Running running)
                || job.phase() == Phase.UNCLEAR
                || (job.cancelSent() && !running.leaving());
    }

    /** @param asked the attempt's phase before the survey */
    private record News(Phase asked, Presence presence) {}

    private List<Event> record(Attempt attempt, News news) {
        Instant now = clock.instant();
        Presence presence = news.presence();
        if (presence instanceof Absent absent) {
            // A job that was slow to appear may have started since.
            return attempt.phase() == news.asked() ? attempt.missing(absent.end(), now) : List.of();
        }
        List<Event> events = new ArrayList<>();
        if (presence instanceof Ended ended) {
            events.addAll(attempt.launched(new Launch.Accepted(Optional.of(ended.job())), now));
            ended.nodes().ifPresent(attempt::ranOn);
            events.addAll(attempt.gone(ended.end(), now));
        } else if (presence instanceof Pending pending) {
            events.addAll(attempt.launched(new Launch.Accepted(Optional.of(pending.job())), now));
            events.addAll(
                    attempt.pending(pending.reason(), pending.expectedStart().orElse(null), now));
            events.addAll(attempt.cancelSent(false));
            if (pending.hopeless()) {
                attempt.giveUp(backend.whyHopeless(attempt.job(), pending.reason()), now);
            }
        } else if (presence instanceof Running running) {
            events.addAll(attempt.launched(new Launch.Accepted(running.job()), now));
            events.addAll(attempt.cancelSent(false));
        }
        return events;
    }

    /** Suspect nodes are better than none. */
    private void stopAvoiding(AttemptId id, Pending pending) {
        ledger.attempts()
                .on(ledger.login(), id)
                .ifPresent(attempt -> ledger.tolerating(() -> backend.stopAvoiding(attempt.job(), pending.job())));
        ledger.attempts().change(id, Attempt::stopAvoiding);
    }
}
