package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import dev.sluice.service.StatusPart;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A round writes here last of all, so that the handler of a new event never waits for a call to GitHub. */
@ApplicationScoped
class ReportRows implements PanacheRepositoryBase<ReportRow, String>, StatusPart {
    private static final String DUE = "installation is not null and (changes > reported or nextAt is not null)";

    /** News cuts short the pause after a refusal, since GitHub may take the rest of the report. */
    void noteChange(RunId run, long installation) {
        getEntityManager()
                .createNativeQuery("""
                        insert into report (run, installation) values (?1, ?2) on conflict (run) do update
                        set installation = ?2, changes = report.changes + 1,
                            not_before = case when report.refused then null else report.not_before end
                        """)
                .setParameter(1, run.value())
                .setParameter(2, installation)
                .executeUpdate();
    }

    /** Returns the run's installation, if it is known to have one. */
    Optional<Long> noteResults(RunId run) {
        List<?> installation = getEntityManager()
                .createNativeQuery("""
                        insert into report (run, has_results) values (?1, true) on conflict (run) do update
                        set has_results = true, changes = report.changes + 1 returning installation
                        """)
                .setParameter(1, run.value())
                .getResultList();
        return Optional.ofNullable((Long) installation.get(0));
    }

    List<ReportRow> dueAt(Instant now) {
        return list(DUE).stream()
                .filter(row -> row.dueAt().filter(time -> !time.isAfter(now)).isPresent())
                .toList();
    }

    /** Changes that came during the round stay due. */
    void reported(ReportRow row, int writes, Optional<Instant> next) {
        getEntityManager()
                .createNativeQuery("""
                        update report set reported = ?2, writes = writes + ?3, next_at = cast(?4 as timestamptz),
                            failures = 0, refused = false, not_before = null where run = ?1
                        """)
                .setParameter(1, row.run().value())
                .setParameter(2, row.changes())
                .setParameter(3, writes)
                .setParameter(4, next.map(Instant::toString).orElse(null))
                .executeUpdate();
    }

    void postpone(ReportRow row, int writes, Instant until, boolean refused) {
        getEntityManager()
                .createNativeQuery("""
                        update report set writes = writes + ?3, refused = ?5,
                            failures = case when refused = ?5 then failures + 1 else 1 end,
                            not_before = case when ?5 and changes > ?2 then null else cast(?4 as timestamptz) end
                        where run = ?1
                        """)
                .setParameter(1, row.run().value())
                .setParameter(2, row.changes())
                .setParameter(3, writes)
                .setParameter(4, until.toString())
                .setParameter(5, refused)
                .executeUpdate();
    }

    @Override
    public String name() {
        return "reportsDue";
    }

    @Override
    public Object status() {
        return countDue();
    }

    long countDue() {
        return count(DUE);
    }

    long countFailing() {
        return count(DUE + " and failures > 0");
    }
}
