package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.messaging.Sql;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.download.Release;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The runs that use toolchains: their attempts, the versions that they were given, and what went wrong for them.
 * A run's row is always written before its attempts' rows, which keeps transactions in line.
 */
@Singleton
final class Runs {
    /** How long leases outlast the last sign of life of a run whose end is never heard of. */
    static final Duration LEASE = Duration.ofHours(24);

    /** An attempt that is still not collected by then is taken for lost. */
    private static final Duration LONGEST_ATTEMPT = Duration.ofDays(30);

    private static final String AT_WORK =
            "select from toolchain_attempt a where a.run = r.run and login is not null and not collected";

    private final Sql sql;
    private final Clock clock;
    private final jakarta.enterprise.event.Event<ToolchainsChanged> changes;

    enum Progress {
        AT_WORK,
        PASSED,
        GONE
    }

    /** @param fault absent if the toolchain passed its check */
    record Finding(String name, Optional<Obstacle> fault) {}

    Runs(Sql sql, Clock clock, jakarta.enterprise.event.Event<ToolchainsChanged> changes) {
        this.sql = sql;
        this.clock = clock;
        this.changes = changes;
    }

    /** Notes that the attempt asks for its toolchains. False if it has been collected meanwhile. */
    boolean enter(AttemptId attempt, String login, Repository repository) {
        expect(attempt);
        return sql.update(
                        "update toolchain_attempt set login = ?, repository = ? where attempt = ? and not collected",
                        login,
                        repository.key(),
                        attempt)
                > 0;
    }

    void expect(AttemptId attempt) {
        sql.update("""
                with run as (
                    insert into toolchain_run (run, expires_at) values (?, ?)
                    on conflict (run) do update set expires_at = excluded.expires_at returning run)
                insert into toolchain_attempt (attempt, run, since) select ?, run, ? from run on conflict do nothing
                """, attempt.run(), clock.instant().plus(LEASE), attempt, clock.instant());
    }

    /** False for a run without toolchains. */
    boolean renew(RunId run, boolean ended) {
        return sql.update(
                        "update toolchain_run set expires_at = ?, ended = ended or ? where run = ?",
                        clock.instant().plus(LEASE),
                        ended,
                        run)
                > 0;
    }

    /** Returns the login on which the attempt was building a toolchain, if it was. */
    List<String> advance(AttemptId attempt, boolean passed, boolean collected) {
        sql.update(
                "update toolchain_attempt set awaits = '{}', passed = passed or ?, collected = collected or ? where attempt = ?",
                passed,
                collected,
                attempt);
        return sql.list(
                "select login from toolchain_entry where builder = ? and state = 'MAKING'",
                row -> row.getString(1),
                attempt);
    }

    Progress progress(AttemptId attempt) {
        return sql
                .list(
                        "select passed from toolchain_attempt where attempt = ? and (passed or not collected)",
                        row -> row.getBoolean(1) ? Progress.PASSED : Progress.AT_WORK,
                        attempt)
                .stream()
                .findFirst()
                .orElse(Progress.GONE);
    }

    /** Ends the run's leases if it is over, and returns the logins that had any. */
    List<String> releaseIfOver(RunId run) {
        return sql.list(
                "with released as (delete from toolchain_lease where run = (select run from toolchain_run r"
                        + " where run = ? and ended and not exists (" + AT_WORK + ")) returning entry)"
                        + " select distinct login from toolchain_entry join released on entry = id",
                row -> row.getString(1),
                run);
    }

    /** A job may queue or run for days without an event, so its run is renewed for it. */
    void renewOrExpire() {
        Instant now = clock.instant();
        sql.update(
                "update toolchain_run r set expires_at = ? where expires_at < ? and exists (" + AT_WORK
                        + " and since > ?)",
                now.plus(LEASE),
                now.plus(LEASE.dividedBy(2)),
                now.minus(LONGEST_ATTEMPT));
        sql.update("delete from toolchain_run where expires_at < ?", now);
    }

    void await(AttemptId attempt, Collection<String> names) {
        sql.update("update toolchain_attempt set awaits = ? where attempt = ?", names, attempt);
    }

    List<AttemptId> waiting(String login, Collection<RunId> runs, String name) {
        return held("login = ? and run = any(?) and ? = any(awaits)", login, runs, name);
    }

    void wake(String login, Repository repository, String name) {
        wake(held("login = ? and repository = ? and ? = any(awaits)", login, repository.key(), name));
    }

    void wakeAll(String login) {
        wake(held("login = ?", login));
    }

    void wake(List<AttemptId> attempts) {
        attempts.forEach(attempt -> changes.fire(new ToolchainsChanged(attempt)));
    }

    private List<AttemptId> held(String condition, Object... values) {
        return sql.list(
                "select attempt from toolchain_attempt where awaits <> '{}' and " + condition + " order by since",
                row -> AttemptId.fromString(row.getString(1)),
                values);
    }

    Map<String, Release> pins(RunId run) {
        return sql
                .list(
                        "select name, release from toolchain_pin where run = ?",
                        row -> Map.entry(row.getString(1), Json.read(row.getBytes(2), Release.class)),
                        run)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The first pin stands. */
    void pin(RunId run, String name, Release release) {
        sql.update(
                "insert into toolchain_pin select run, ?, ? from toolchain_run where run = ? for update on conflict do nothing",
                name,
                Json.write(release),
                run);
    }

    List<Finding> findings(AttemptId attempt, String login) {
        return sql.list(
                "select name, attempt, fault from toolchain_finding where run = ? and login = ? and attempt in ('', ?)",
                row -> {
                    Outlook outlook = row.getString(2).isEmpty() ? Outlook.LASTING : Outlook.DOUBTFUL;
                    return new Finding(
                            row.getString(1),
                            Optional.ofNullable(row.getString(3)).map(fault -> new Obstacle(outlook, fault)));
                },
                attempt.run(),
                login,
                attempt);
    }

    void pass(RunId run, String login, String name) {
        addFinding(run, login, name, "", null);
    }

    /** A lasting fault stands for the whole run. Any other fails those who wait now, and leaves a retry its chance. */
    void fail(Collection<RunId> runs, String login, String name, Obstacle fault) {
        if (fault.outlook() == Outlook.LASTING) {
            runs.forEach(run -> addFinding(run, login, name, "", fault.reason()));
        } else {
            waiting(login, runs, name)
                    .forEach(attempt -> addFinding(attempt.run(), login, name, attempt.toString(), fault.reason()));
        }
    }

    private void addFinding(RunId run, String login, String name, String attempt, @Nullable String fault) {
        sql.update(
                "insert into toolchain_finding select run, ?, ?, ?, ? from toolchain_run where run = ? on conflict do nothing",
                login,
                name,
                attempt,
                fault,
                run);
    }
}
