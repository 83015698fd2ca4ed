package dev.sluice.cli.stack;

import dev.sluice.cli.Exit;
import dev.sluice.cli.Failure;
import dev.sluice.cli.Terminal;
import dev.sluice.settings.SettingsFile;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Runs one service, or the front door, in the foreground. The environment configures it.")
public final class ServeCommand implements Callable<Integer> {
    private static final String FRONT_DOOR = "front-door";

    @Parameters(
            paramLabel = "SERVICE",
            completionCandidates = Names.class,
            description = "One of ${COMPLETION-CANDIDATES}.")
    private String name = "";

    /** Java cannot replace its process with another, so bin/sluice asks for the command and does that. */
    @Option(names = "--print-command", hidden = true)
    private boolean printCommand;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Stream.of(Service.values()).map(Service::word), Stream.of(FRONT_DOOR))
                    .iterator();
        }
    }

    @Override
    public Integer call() {
        Variables variables = new Variables(System.getenv());
        if (name.equals(FRONT_DOOR)) {
            serveFrontDoor(variables);
        } else {
            System.out.println(commandOf(service(), variables));
        }
        return Exit.OK.status();
    }

    private Service service() {
        Service service = Stream.of(Service.values())
                .filter(known -> known.word().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.usage("'" + Terminal.plain(name) + "' is not a service. Choose from "
                        + String.join(", ", new Names())));
        if (!printCommand) {
            throw Failure.usage("serve takes the service's name and nothing else");
        }
        return service;
    }

    private static String commandOf(Service service, Variables variables) {
        variables.requireThoseOf(service);
        SettingsFile.load(variables.path(Variables.CONFIG), System.getenv());
        // JGit stores what it measures of a disk there, which should not be the user's home.
        List<String> words = new ArrayList<>(List.of("env", "XDG_CONFIG_HOME=" + variables.path(Variables.DATA)));
        words.addAll(service.command());
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    private static void serveFrontDoor(Variables variables) {
        InetSocketAddress address = variables.listeningAddress();
        try (FrontDoor door = FrontDoor.open(
                address, variables.servicesBehindTheFrontDoor(), Variables.PORT + " and " + Variables.HOST)) {
            System.out.println(
                    "The front door listens on port " + address.getPort() + " of " + address.getHostString());
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            System.err.println("The front door has closed");
        }
    }
}
