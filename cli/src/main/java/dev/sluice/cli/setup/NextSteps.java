package dev.sluice.cli.setup;

import dev.sluice.cli.Terminal;
import dev.sluice.settings.RepositoryPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the operator has to do after setup. */
final class NextSteps {
    private NextSteps() {}

    static String of(FirstSettings settings, Path folder, String installLink) {
        List<String> steps = new ArrayList<>();
        steps.add("Install the App on %s:\n  %s"
                .formatted(
                        settings.repositories().stream()
                                .map(RepositoryPattern::text)
                                .collect(Collectors.joining(", ")),
                        installLink));
        settings.cluster()
                .login()
                .ifPresent(login -> steps.add("""
                Give Sluice a key to the cluster:
                  ssh-keygen -t ed25519 -N '' -f %1$s
                  ssh-copy-id -i %1$s -p %2$s %3$s@%4$s""".formatted(
                                Terminal.quoted(folder.resolve(FirstCluster.KEY).toString()),
                                login.port(),
                                login.user(),
                                login.host())));
        String config = " --config "
                + Terminal.quoted(folder.resolve(FirstSettings.FILE).toString());
        steps.add("Check it all, and do as it says:\n  sluice doctor" + config);
        steps.add("Start Sluice, and let " + settings.publicUrl() + " lead to its port, 8080:\n  sluice up" + config);
        steps.add("Sign in there with the token in " + FirstSettings.ADMIN_TOKEN
                + ", and open a pull request that adds\n" + "a pipeline. docs/first-check.md has one.");
        return IntStream.range(0, steps.size())
                .mapToObj(index -> (index + 1) + ". " + steps.get(index).replace("\n", "\n   ") + "\n")
                .collect(Collectors.joining());
    }
}
