package dev.sluice.cli.deadletters;

import dev.sluice.api.DeadLetterList;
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
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dead-letters",
        description = "Lists the events that a service could not handle, shows one, or replays some.",
        customSynopsis = {
            "sluice dead-letters [-n N] [--json] [OPTIONS]",
            "       sluice dead-letters show ID [--json] [OPTIONS]",
            "       sluice dead-letters replay ID... [OPTIONS]"
        })
public final class DeadLettersCommand implements Callable<Integer> {
    private static final int USUAL_LIMIT = 50;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Lists the newest N. Default: " + USUAL_LIMIT + ".")
    private @Nullable Integer limit;

    /** Not subcommands, so that the server's options may stand on either side of them. */
    @Parameters(
            paramLabel = "show ID | replay ID...",
            hideParamSyntax = true,
            description = "Prints a letter whole, or sends letters back to their topics.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private ServerOptions server;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> ids = words.stream().skip(1).toList();
        boolean show = ids.size() == 1 && words.get(0).equals("show") && limit == null;
        boolean replay = !ids.isEmpty() && words.get(0).equals("replay") && limit == null && !json;
        if (!words.isEmpty() && !show && !replay) {
            throw Failure.usage(
                    "expected `sluice dead-letters [-n N] [--json]`, `sluice dead-letters show ID [--json]` or `sluice dead-letters replay ID...`");
        }
        ids.stream().filter(id -> !id.matches("\\d+-\\d+")).findFirst().ifPresent(id -> {
            throw Failure.usage("'" + id + "' is not a dead letter's id, such as 2-17");
        });
        try (Session session = server.connect()) {
            if (show) {
                show(session.api().deadLetter(ids.get(0)));
            } else if (replay) {
                replay(session.api(), ids);
            } else {
                list(session.api().deadLetters(Objects.requireNonNullElse(limit, USUAL_LIMIT)));
            }
        }
        return Exit.OK.status();
    }

    private void list(DeadLetterList list) throws IOException {
        if (json) {
            Terminal.printJson(list);
        } else if (list.letters().isEmpty()) {
            System.out.println("There are no dead letters.");
        } else {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("ID", "WHEN", "ORIGIN", "SERVICE", "REASON"));
            list.letters()
                    .forEach(letter -> rows.add(
                            List.of(letter.id(), when(letter), letter.origin(), letter.service(), letter.reason())));
            System.out.print(Table.aligned(rows));
            if (list.total() > list.letters().size()) {
                System.out.println(
                        "These are the newest " + list.letters().size() + " of " + list.total() + ". See -n.");
            }
        }
    }

    private void show(DeadLetterList.Whole whole) throws IOException {
        if (json) {
            Terminal.printJson(whole);
            return;
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("when", when(whole.letter())));
        rows.add(List.of("key", Objects.requireNonNullElse(whole.key(), "")));
        whole.headers().forEach((name, value) -> rows.add(List.of(name, value)));
        System.out.println(Table.aligned(rows));
        whole.value().lines().map(Terminal::plain).forEach(System.out::println);
    }

    private static void replay(Api api, List<String> ids) throws InterruptedException {
        for (String id : ids) {
            api.replay(id);
            System.out.println("Dead letter " + id + " is back on its topic.");
        }
    }

    private static String when(DeadLetterList.Entry letter) {
        return letter.at().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
