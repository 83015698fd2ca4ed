package dev.sluice.admission.run;

import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.plan.Download;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.service.Refusal;
import dev.sluice.yaml.Scalars;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the artifacts that a new run takes from earlier ones. Callers bring the transaction. */
@Singleton
public class EarlierRuns {
    private static final int MAX_JOBS = 20;

    private final RunStore store;
    private final RunIndex index;

    EarlierRuns(RunStore store, RunIndex index) {
        this.store = store;
        this.index = index;
    }

    /** For {@link RunOrder#borrowed}. Throws a {@link Refusal} for what is not there, or not for this run to take. */
    public Map<String, List<Provision.Download>> lend(Plan plan, Repository repository, Trust trust) {
        List<Download> wanted = plan.cells().stream()
                .flatMap(cell -> cell.downloads().stream())
                .filter(download -> download.run().isPresent())
                .distinct()
                .toList();
        Map<String, List<Provision.Download>> lent = new HashMap<>();
        for (Download download : wanted) {
            List<Provision.Download> sources =
                    lent.computeIfAbsent(Downloads.keyOf(download), key -> attemptsOf(download, repository, trust));
            if (sources.stream().noneMatch(source -> download.takes(source.cell()))) {
                throw refusal(
                        download,
                        download.cell()
                                        .map(cell -> "no cell " + Scalars.quote(cell))
                                        .orElse("no cell") + " of it has run");
            }
            if (lent.size() > MAX_JOBS) {
                throw refusal(download, "a run may download from " + MAX_JOBS + " jobs of other runs");
            }
        }
        return lent;
    }

    private List<Provision.Download> attemptsOf(Download download, Repository repository, Trust trust) {
        RunId run = download.run().orElseThrow();
        RunIndex.Entry entry = index.find(run)
                .filter(found -> found.order().repository().key().equals(repository.key()))
                .orElseThrow(() -> refusal(download, "this repository has no such run, or has it no more"));
        if (entry.order().trust() == Trust.FORK && trust != Trust.FORK) {
            throw refusal(download, "it was built from a fork's code");
        }
        RunPlan earlier = entry.planned() ? store.plan(run) : null;
        if (earlier == null
                || earlier.jobs().stream().noneMatch(job -> job.key().equals(download.job()))) {
            throw refusal(download, "the run has no such job");
        }
        List<Cell> cells = RunRow.progressOf(run).cells();
        if (earlier.job(download.job())
                .cells()
                .mapToObj(cells::get)
                .anyMatch(cell -> cell.live() || !cell.state().isFinal())) {
            throw refusal(download, "it has not ended yet");
        }
        return Downloads.from(earlier, new Download(download.job(), Optional.empty(), download.run()), cells);
    }

    private static Refusal refusal(Download download, String cause) {
        return Refusal.unprocessable("Cannot download from job " + download.job() + " of run "
                + download.run().orElseThrow() + ": " + cause + ".");
    }
}
