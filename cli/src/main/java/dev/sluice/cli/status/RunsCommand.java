package dev.sluice.cli.status;

import dev.sluice.api.RunList;
import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "runs", description = "Lists runs, newest first.")
public final class RunsCommand implements Callable<Integer> {
    private static final int MOST = 10_000;

    @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only that repository's.")
    private @Nullable String repository;

    @Option(names = "--pipeline", paramLabel = "NAME", description = "Only those of .sluice/NAME.yml.")
    private @Nullable String pipeline;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "Only those in that state, such as running or failed.")
    private @Nullable String state;

    @Option(names = "--branch", paramLabel = "NAME", description = "Only that branch's.")
    private @Nullable String branch;

    @Option(names = "--trigger", paramLabel = "TRIGGER", description = "Only those that it started, such as push.")
    private @Nullable String trigger;

    @Option(names = "--pr", paramLabel = "NUMBER", description = "Only that pull request's.")
    private @Nullable String pr;

    @Option(names = "--sha", paramLabel = "COMMIT", description = "Only those of that commit, by 7 to 40 digits.")
    private @Nullable String sha;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "At most so many. Default: ${DEFAULT-VALUE}.")
    private int limit = 20;

    @Option(names = "--json", description = "Prints the list as JSON.")
    private boolean json;

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (limit < 1 || limit > MOST) {
            throw Failure.usage("--limit must be from 1 to " + MOST + ", not " + limit);
        }
        try (Session session = server.connect()) {
            List<RunList.Entry> runs = newest(session.api());
            if (json) {
                Terminal.printJson(new RunList(runs));
            } else {
                System.out.print(runs.isEmpty() ? "There is no such run.\n" : table(runs));
            }
        }
        return Exit.OK.status();
    }

    private List<RunList.Entry> newest(Api api) throws InterruptedException {
        Map<String, String> filters = filters();
        List<RunList.Entry> runs = new ArrayList<>();
        while (runs.size() < limit) {
            List<RunList.Entry> page = api.runs(filters).runs();
            if (page.isEmpty()) {
                return runs;
            }
            runs.addAll(page);
            filters.put("before", page.get(page.size() - 1).id().value());
        }
        return runs.subList(0, limit);
    }

    private Map<String, String> filters() {
        Map<String, @Nullable String> options = new HashMap<>();
        options.put("repository", repository);
        options.put("pipeline", pipeline);
        options.put("state", state);
        options.put("branch", branch);
        options.put("trigger", trigger);
        options.put("pr", pr);
        options.put("sha", sha);
        Map<String, String> given = new TreeMap<>();
        options.forEach((name, value) -> {
            if (value != null) {
                given.put(name, value);
            }
        });
        return given;
    }

    private static String table(List<RunList.Entry> runs) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("RUN", "STATE", "REPOSITORY", "PIPELINE", "TRIGGER", "BRANCH", "PR", "COMMIT", "CREATED"));
        runs.forEach(run -> rows.add(List.of(
                run.id().value(),
                run.state().word(),
                run.repository(),
                run.pipeline(),
                run.trigger().word(),
                Objects.toString(run.branch(), ""),
                Objects.toString(run.pr(), ""),
                run.sha().abbreviated(),
                run.createdAt().truncatedTo(ChronoUnit.SECONDS).toString())));
        return Table.aligned(rows);
    }
}
