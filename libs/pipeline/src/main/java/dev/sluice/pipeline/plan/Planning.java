package dev.sluice.pipeline.plan;

import dev.sluice.pipeline.Concurrency;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Budget;
import dev.sluice.pipeline.expression.Datum;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.expression.FaultException;
import dev.sluice.pipeline.job.BatchScript;
import dev.sluice.pipeline.job.DownloadItem;
import dev.sluice.pipeline.job.Flow;
import dev.sluice.pipeline.job.Gate;
import dev.sluice.pipeline.job.Job;
import dev.sluice.pipeline.job.JobsSection;
import dev.sluice.pipeline.matrix.Combination;
import dev.sluice.pipeline.matrix.Matrix;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Scalars;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The making of one plan. Each stage gathers all its faults before it gives up. */
final class Planning {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(24);
    private static final int NAMES_SHOWN = 10;
    /** Each costs a call to GitHub. */
    private static final int MAX_SCRIPTS = 200;

    private final Pipeline pipeline;
    private final Function<String, Optional<byte[]>> files;
    private final Map<String, BatchScript> scripts = new HashMap<>();
    private final Budget budget = Budget.forRun();
    private final Set<Fault> faults = new LinkedHashSet<>();

    Planning(Pipeline pipeline, Function<String, Optional<byte[]>> files) {
        this.pipeline = pipeline;
        this.files = files;
    }

    Plan plan(EventFacts event, Map<String, String> given, Optional<String> filter) {
        Map<String, Datum.Scalar> inputs = pipeline.inputs().values(given, faults::add);
        stopOnFaults();
        Bindings run = Bindings.of(event, new Datum.Members(new LinkedHashMap<>(inputs)), budget);
        Resolver resolver = new Resolver(pipeline, inputs, run);
        Duration timeout = attempt(() -> pipeline.timeout().in(run))
                .flatMap(Function.identity())
                .orElse(DEFAULT_TIMEOUT);
        Optional<Group> group = pipeline.concurrency().flatMap(concurrency -> attempt(() -> group(concurrency, run)));
        List<PlannedCell> all = cells(run);
        stopOnFaults();
        List<PlannedCell> cells =
                filter.map(text -> select(all, text, resolver)).orElse(all);
        Set<String> kept = cells.stream().map(PlannedCell::job).collect(Collectors.toSet());
        List<PlannedJob> jobs = pipeline.jobs().stream()
                .filter(job -> kept.contains(job.key()))
                .flatMap(job -> attempt(() -> planned(job, run)).stream())
                .toList();
        rehearse(cells, resolver);
        checkDownloads(cells, resolver);
        pipeline.toolchains().declared().keySet().forEach(name -> attempt(() -> resolver.build(name, budget)));
        stopOnFaults();
        return new Plan(timeout, group, pipeline.checkout(), jobs, cells, resolver);
    }

    private static Group group(Concurrency concurrency, Bindings run) {
        return new Group(
                concurrency
                        .group()
                        .in(run)
                        .orElseThrow(
                                () -> new FaultException(concurrency.group().origin(), "the group's name is empty")),
                concurrency.cancelInProgress().in(run).orElse(false));
    }

    private static PlannedJob planned(Job job, Bindings run) {
        Flow flow = job.flow();
        return new PlannedJob(
                job.key(),
                flow.needs(),
                flow.optionalNeeds(),
                flow.when(),
                flow.gate().in(run).orElse(Gate.ALL),
                flow.maxParallel().in(run).orElse(Matrix.MAX_CELLS),
                flow.failFast().in(run).orElse(false),
                job.retry().infrastructure(),
                job.workspace() == Job.Workspace.SHARED);
    }

    private List<PlannedCell> cells(Bindings run) {
        List<PlannedCell> cells = new ArrayList<>();
        CellNames names = new CellNames();
        for (Job job : pipeline.jobs()) {
            attempt(() -> cellsOf(job, run, names)).ifPresent(cells::addAll);
            if (cells.size() > JobsSection.MAX_CELLS) {
                faults.add(job.matrix().origin().fault(JobsSection.TOO_MANY_CELLS));
                break;
            }
        }
        return List.copyOf(cells);
    }

    private List<PlannedCell> cellsOf(Job job, Bindings run, CellNames names) {
        List<Combination> combinations = job.matrix().cells(run, files);
        List<Fault> unknown = job.usage()
                .unknownIn(combinations.stream().map(Combination::values).toList());
        if (!unknown.isEmpty()) {
            throw new FaultException(unknown);
        }
        List<PlannedCell> cells = new ArrayList<>();
        for (Combination combination : combinations) {
            Bindings own = run.forCell(combination.values(), budget);
            String name = names.next(job, combination, own);
            cells.add(
                    new PlannedCell(job.key(), name, cells.size(), combination, script(job, own), downloads(job, own)));
        }
        return cells;
    }

    private static List<Download> downloads(Job job, Bindings cell) {
        return job.downloads().stream()
                .map(item -> new Download(
                        item.job(), item.cell().in(cell), item.run().in(cell)))
                .toList();
    }

    /** What a cell takes from its own run must be there by the time that it starts. */
    private void checkDownloads(List<PlannedCell> cells, Resolver resolver) {
        Set<List<String>> names =
                cells.stream().map(cell -> List.of(cell.job(), cell.name())).collect(Collectors.toSet());
        for (PlannedCell cell : cells) {
            Job job = resolver.job(cell.job());
            for (int i = 0; i < cell.downloads().size(); i++) {
                Download download = cell.downloads().get(i);
                DownloadItem item = job.downloads().get(i);
                if (download.run().isPresent()) {
                    continue;
                }
                if (!job.flow().needs().contains(download.job())) {
                    faults.add(item.run()
                            .origin()
                            .fault("the run's id is empty, and this job's needs do not list '" + download.job() + "'"));
                }
                download.cell()
                        .filter(name -> !names.contains(List.of(download.job(), name)))
                        .ifPresent(name -> faults.add(item.cell()
                                .origin()
                                .fault("job '" + download.job() + "' has no cell " + Scalars.quote(name))));
            }
        }
    }

    private Optional<BatchScript> script(Job job, Bindings cell) {
        Origin origin = job.script().origin();
        Optional<String> path = job.script().in(cell);
        if (path.isEmpty() && !job.work().hasSteps()) {
            throw new FaultException(origin, "the path is empty");
        }
        if (path.isPresent() && scripts.size() == MAX_SCRIPTS && !scripts.containsKey(path.get())) {
            throw new FaultException(origin, "more than the limit of " + MAX_SCRIPTS + " scripts in a run");
        }
        return path.map(named -> scripts.computeIfAbsent(named, same -> BatchScript.read(named, origin, files)));
    }

    /** The cells that the filter takes, and every cell of the jobs that they need. */
    private List<PlannedCell> select(List<PlannedCell> all, String text, Resolver resolver) {
        try {
            JobFilter filter = JobFilter.parse(text);
            List<PlannedCell> chosen =
                    all.stream().filter(cell -> filter.takes(cell.name())).toList();
            if (chosen.isEmpty()) {
                throw new IllegalArgumentException(
                        "the job filter " + Scalars.quote(text) + " matches no cell; it takes whole names, such as "
                                + all.stream()
                                        .limit(NAMES_SHOWN)
                                        .map(cell -> "'" + cell.name() + "'")
                                        .collect(Collectors.joining(", ")));
            }
            Set<String> needed = new HashSet<>();
            chosen.forEach(cell -> addNeeds(cell.job(), resolver, needed));
            Set<String> names = chosen.stream().map(PlannedCell::name).collect(Collectors.toSet());
            return all.stream()
                    .filter(cell -> needed.contains(cell.job()) || names.contains(cell.name()))
                    .toList();
        } catch (IllegalArgumentException e) {
            faults.add(pipeline.origin().fault(String.valueOf(e.getMessage())));
            return List.of();
        }
    }

    private static void addNeeds(String job, Resolver resolver, Set<String> needed) {
        for (String need : resolver.job(job).flow().needs()) {
            if (needed.add(need)) {
                addNeeds(need, resolver, needed);
            }
        }
    }

    /** Finds what would stop a cell later. Of the cells that fail at one place, the first is named. */
    private void rehearse(List<PlannedCell> cells, Resolver resolver) {
        Map<List<Integer>, Fault> byPlace = new LinkedHashMap<>();
        for (int i = 0; i < cells.size() && !budget.isSpent(); i++) {
            PlannedCell cell = cells.get(i);
            try {
                resolver.resolve(cell, Optional.empty(), budget);
            } catch (FaultException e) {
                String where = cell.matrix().isEmpty() ? "" : " (in the cell '" + cell.name() + "')";
                e.faults()
                        .forEach(fault -> byPlace.putIfAbsent(
                                List.of(fault.line(), fault.column()),
                                new Fault(fault.file(), fault.line(), fault.column(), fault.message() + where)));
            }
        }
        faults.addAll(byPlace.values());
    }

    private <T> Optional<T> attempt(Supplier<T> part) {
        try {
            // The fault that spent the budget has been noted.
            return budget.isSpent() ? Optional.empty() : Optional.of(part.get());
        } catch (FaultException e) {
            faults.addAll(e.faults());
            return Optional.empty();
        }
    }

    private void stopOnFaults() {
        if (!faults.isEmpty()) {
            throw new PlanFailure(List.copyOf(faults));
        }
    }
}
