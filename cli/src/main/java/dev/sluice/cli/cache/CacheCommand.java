package dev.sluice.cli.cache;

import dev.sluice.api.CacheList;
import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Table;
import dev.sluice.cli.Terminal;
import dev.sluice.cli.Units;
import dev.sluice.cli.client.ServerOptions;
import dev.sluice.cli.client.Session;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cache",
        description = "Lists the toolchains on the clusters, or evicts one.",
        customSynopsis = {"sluice cache [--json] [OPTIONS]", "       sluice cache evict ID [OPTIONS]"})
public final class CacheCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Prints the list as JSON.")
    private boolean json;

    /** Not a subcommand, so that the server's options may stand on either side of it. */
    @Parameters(paramLabel = "evict ID", hideParamSyntax = true, description = "Removes that entry from its cluster.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!words.isEmpty()
                && (json
                        || words.size() != 2
                        || !words.get(0).equals("evict")
                        || words.get(1).isBlank())) {
            throw Failure.usage("expected `sluice cache [--json]` or `sluice cache evict ID`");
        }
        try (Session session = server.connect()) {
            if (!words.isEmpty()) {
                session.api().evict(words.get(1));
                System.out.println("Entry " + words.get(1) + " is evicted.");
            } else if (json) {
                Terminal.printJson(session.api().cache());
            } else {
                System.out.print(table(session.api().cache()));
            }
        }
        return Exit.OK.status();
    }

    private static String table(CacheList cache) {
        if (cache.entries().isEmpty()) {
            return "No cluster holds a toolchain.\n";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "ID", "CLUSTER", "REPOSITORY", "TRUST", "NAME", "VERSION", "STATE", "SIZE", "LAST USE", "LEASES"));
        cache.entries().forEach(entry -> rows.add(row(entry)));
        return Table.aligned(rows);
    }

    private static List<String> row(CacheList.Entry entry) {
        return List.of(
                entry.id(),
                entry.cluster(),
                entry.repository(),
                entry.trust().word(),
                entry.name(),
                entry.version(),
                entry.state(),
                Units.size(entry.bytes()),
                entry.lastUse().truncatedTo(ChronoUnit.SECONDS).toString(),
                entry.leases().stream().map(RunId::value).collect(Collectors.joining(" ")));
    }
}
