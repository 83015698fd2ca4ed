package dev.sluice.admission.run;

import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Looks runs up. What it returns is a snapshot, taken without a lock. */
@Singleton
public class RunIndex {
    /**
     * @param faulty whether running its failed cells again would do anything
     * @param planned false if it ended before it had a cell
     */
    public record Entry(RunOrder order, RunState state, Optional<Hold> hold, boolean faulty, boolean planned) {}

    public Optional<Entry> find(RunId run) {
        return OrderRow.of(run).map(order -> {
            Progress progress = RunRow.progressOf(run);
            boolean faulty = (progress.state() != RunState.PASSED && progress.state() != RunState.SKIPPED)
                    || progress.cells().stream().anyMatch(Cell::hasFailed);
            return new Entry(
                    order,
                    progress.state(),
                    Optional.ofNullable(progress.hold()),
                    faulty,
                    !progress.cells().isEmpty());
        });
    }

    /** The pull request's runs that are not over, but for those of one commit. */
    public List<RunId> unsettled(Repository repository, int pr, Optional<Sha> except) {
        return RunRow.ids(
                "repository = ?1 and pr = ?2 and sha <> ?3 and stage <> SETTLED",
                repository.key(),
                pr,
                except.map(Sha::value).orElse(""));
    }

    /** For each check of the commit, its newest run. */
    public List<Entry> newestOf(Repository repository, Sha commit) {
        return entries(RunRow.ids(
                "ordinal in (select max(r.ordinal) from RunRow r where r.repository = ?1 and r.sha = ?2"
                        + " group by r.checkName)",
                repository.key(),
                commit.value()));
    }

    public List<Entry> entries(List<RunId> runs) {
        return runs.stream().flatMap(run -> find(run).stream()).toList();
    }

    public Optional<RunState> stateOfCheck(Repository repository, Sha commit, String check) {
        List<RunId> all =
                RunRow.ids("repository = ?1 and sha = ?2 and checkName = ?3", repository.key(), commit.value(), check);
        return all.isEmpty() ? Optional.empty() : find(all.get(all.size() - 1)).map(Entry::state);
    }
}
