package dev.sluice.reporter.publish;

import dev.sluice.events.RunId;
import dev.sluice.service.StatusPart;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.List;

/** A round writes here last of all, so that the handler of a new event never waits for a call to GitHub. */
@ApplicationScoped
class DueReports implements PanacheRepositoryBase<DueReport, String>, StatusPart {
    void add(RunId run) {
        getEntityManager()
                .createNativeQuery(
                        "insert into due_report (run) values (?1) on conflict (run) do update set changes = due_report.changes + 1")
                .setParameter(1, run.value())
                .executeUpdate();
    }

    List<RunId> runs() {
        return listAll().stream().map(DueReport::run).toList();
    }

    void removeIfUnchanged(DueReport due) {
        delete("run = ?1 and changes = ?2", due.run().value(), due.changes());
    }

    void postpone(DueReport due, Instant until) {
        getEntityManager()
                .createNativeQuery("update due_report set failures = failures + 1, not_before = ?2 where run = ?1")
                .setParameter(1, due.run().value())
                .setParameter(2, until)
                .executeUpdate();
    }

    @Override
    public String name() {
        return "reportsDue";
    }

    @Override
    public Object status() {
        return count();
    }
}
