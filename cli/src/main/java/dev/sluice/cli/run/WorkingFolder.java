package dev.sluice.cli.run;

import dev.sluice.cli.Failure;
import dev.sluice.cli.stack.StackFolder;
import dev.sluice.events.Sha;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder whose code is to run. */
record WorkingFolder(Path path, boolean isCheckout) {
    private static final Pattern OWNER_AND_NAME = Pattern.compile("[:/]([\\w.-]+/[\\w.-]+?)(\\.git)?/?$");

    static WorkingFolder at(Path given) throws IOException, InterruptedException {
        if (!Files.isDirectory(given)) {
            throw Failure.usage(given + " is not a folder");
        }
        Path path = given.toRealPath();
        return new WorkingFolder(path, Files.exists(path.resolve(".git")));
    }

    /** The current folder if it has pipelines, else the checkout around it. */
    static WorkingFolder current() throws IOException, InterruptedException {
        Path here = Path.of("").toAbsolutePath();
        return at(
                Files.isDirectory(here.resolve(".sluice"))
                        ? here
                        : new Git(here)
                                .ask("rev-parse", "--show-toplevel")
                                .map(Path::of)
                                .orElse(here));
    }

    Source snapshot(StackFolder data) throws IOException, InterruptedException {
        if (!Files.isDirectory(path.resolve(".sluice"))) {
            throw Failure.usage(path + " has no .sluice folder, which is where pipelines go");
        }
        return Snapshot.take(path, isCheckout, data);
    }

    Source head() throws IOException, InterruptedException {
        Git git = new Git(path);
        if (!git.text("status", "--porcelain").isEmpty()) {
            System.err.println("sluice: warning: uncommitted changes are left out; --dirty includes them");
        }
        String head = git.ask("rev-parse", "--verify", "HEAD^{commit}")
                .orElseThrow(() -> Failure.usage(path + " has no commit yet; --dirty runs its files as they are"));
        if (!Sha.isFull(head)) {
            throw Failure.usage(path + " does not use SHA-1 commit ids, as GitHub does; --dirty runs its files");
        }
        return new Source(path, new Sha(head));
    }

    /** OWNER/REPO of the remote that holds the commit; origin if several do. */
    String pushedTo(Sha sha) throws IOException, InterruptedException {
        Git git = new Git(path);
        for (String remote : git.text("remote")
                .lines()
                .sorted(Comparator.comparing(name -> !name.equals("origin")))
                .toList()) {
            if (!git.text("for-each-ref", "--count=1", "--contains", sha.value(), "refs/remotes/" + remote)
                    .isEmpty()) {
                Matcher name = OWNER_AND_NAME.matcher(git.text("config", "remote." + remote + ".url"));
                if (!name.find()) {
                    throw Failure.usage("the URL of the remote " + remote + " does not end in OWNER/REPO");
                }
                return name.group(1);
            }
        }
        throw Failure.usage(
                "commit " + sha.abbreviated() + " is on no remote branch. A server runs only what has been pushed");
    }
}
