package dev.sluice.cli.client;

import dev.sluice.api.RunView;
import dev.sluice.cli.Failure;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JOB argument of a command: a job's key or a cell's name. */
public final class CellChoice {
    public static final String HELP = "A job's key or a cell's name. Default: all.";

    private CellChoice() {}

    public static Predicate<RunView.Cell> of(RunView run, @Nullable String job) {
        Predicate<RunView.Cell> chosen = cell -> job == null || job.equals(cell.job()) || job.equals(cell.name());
        if (job != null && run.cells().stream().noneMatch(chosen)) {
            throw Failure.usage("run " + run.id() + " has no job '" + job + "'. Its jobs: "
                    + run.cells().stream().map(RunView.Cell::job).distinct().collect(Collectors.joining(", ")));
        }
        return chosen;
    }
}
