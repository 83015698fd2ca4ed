package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.CellState;
import dev.sluice.events.Event;
import dev.sluice.events.Repository;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.Toolchain;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.log.ProvisionLog;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gives attempts their toolchains. */
@Singleton
public final class Toolchains {
    private final Shelves shelves;
    private final Entries entries;
    private final Runs runs;
    private final Releases releases;
    private final Outbox outbox;
    private final ProvisionLog log;

    record Leased(AttemptId attempt, String login, Repository repository, List<String> entries) implements Memo {}

    Toolchains(Shelves shelves, Entries entries, Runs runs, Releases releases, Outbox outbox, ProvisionLog log) {
        this.shelves = shelves;
        this.entries = entries;
        this.runs = runs;
        this.releases = releases;
        this.outbox = outbox;
        this.log = log;
    }

    /** Call it outside a transaction. It never waits for a download or a build. Throws an {@link Obstacle}. */
    public Outcome provide(String login, AttemptId attempt, AttemptSpec spec, KeyFiles keyFiles) throws IOException {
        Shelf shelf = shelves.of(login);
        Map<String, List<String>> ids = idsOfKeyFiles(spec, keyFiles);
        // Each round but the last retires a tree.
        while (true) {
            Selection.Result selected = entries.locked(
                    login, () -> new Selection(shelf, entries, runs, releases, attempt, spec, ids).make(outbox));
            if (selected.held().isPresent()) {
                return new Outcome.Held(selected.held().get());
            }
            List<Tree> missing = shelf.trees().missing(selected.trees());
            if (missing.isEmpty()) {
                return handOut(shelf, attempt, spec, selected);
            }
            retire(shelf, attempt, missing, selected.building());
        }
    }

    private static Map<String, List<String>> idsOfKeyFiles(AttemptSpec spec, KeyFiles keyFiles) throws IOException {
        Map<String, List<String>> all = new HashMap<>();
        for (Toolchain toolchain : spec.provision().toolchains()) {
            if (toolchain instanceof Toolchain.Built built) {
                List<String> ids = new ArrayList<>();
                for (String path : built.keyFiles()) {
                    ids.add(keyFiles.objectId(path)
                            .orElseThrow(() -> new Obstacle(
                                    Outlook.LASTING,
                                    "The key-files of toolchain " + built.name() + " name " + path
                                            + ", which the tested commit lacks.")));
                }
                all.put(built.name(), ids);
            }
        }
        return all;
    }

    private Outcome handOut(Shelf shelf, AttemptId attempt, AttemptSpec spec, Selection.Result selected) {
        List<Tree> trees = new ArrayList<>(selected.trees());
        trees.forEach(tree -> log.line(
                attempt, "Toolchain " + (tree.name() + " " + tree.version()).strip() + " is at " + tree.path()));
        Map<String, String> env = Tree.variables(trees);
        if (selected.building().isPresent()) {
            shelf.trees().prepare(selected.building().get().id());
            Tree own = shelf.trees().of(selected.building().get());
            log.line(attempt, "Building toolchain " + own.name() + " at " + own.path());
            env = own.variablesAbove(trees);
            trees.add(own);
        } else if (spec.provision().builds() != null) {
            return new Outcome.Cached();
        }
        return new Outcome.Ready(
                env,
                trees.stream().map(Tree::path).distinct().toList(),
                trees.stream().collect(Collectors.toMap(Tree::name, Tree::version, (first, same) -> first)));
    }

    /** A build that was to begin is given up too, since the new tree that it needs will have another path. */
    private void retire(Shelf shelf, AttemptId attempt, List<Tree> missing, Optional<Entry> building) {
        List<String> ids = new ArrayList<>();
        for (Tree tree : missing) {
            if (tree.entry() == null) {
                throw Selection.noSuchPath(tree, shelf.login());
            }
            log.line(
                    attempt,
                    "Toolchain " + tree.name() + " has vanished from " + tree.path()
                            + ", wholly or in part, and is made again");
            ids.add(tree.entry());
        }
        entries.change(shelf.login(), () -> {
            entries.retire(ids);
            building.ifPresent(entry -> {
                entries.abandon(entry);
                runs.wake(shelf.login(), entry.making().repository(), entry.name());
            });
        });
    }

    /** Call it with every event that the provisioner gets, inside the handler's transaction. */
    public void note(Event event) {
        if (event instanceof AttemptRequested requested
                && !requested.spec().provision().toolchains().isEmpty()) {
            runs.expect(requested.attempt());
        } else if (event instanceof CancelRequested cancel) {
            advance(cancel.attempt(), false, false);
        } else if (event instanceof AttemptFinished finished) {
            advance(finished.attempt(), finished.verdict() == CellState.PASSED, false);
        } else if (event instanceof AttemptCollected collected) {
            advance(collected.attempt(), false, true);
        } else if (event instanceof RunChanged changed
                && runs.renew(changed.run().id(), changed.state().isFinal())
                && changed.state().isFinal()) {
            runs.releaseIfOver(changed.run().id()).forEach(shelves::wakeAfterCommit);
        }
    }

    private void advance(AttemptId attempt, boolean passed, boolean collected) {
        if (runs.renew(attempt.run(), false)) {
            runs.advance(attempt, passed, collected).forEach(shelves::wakeAfterCommit);
            if (collected) {
                runs.releaseIfOver(attempt.run()).forEach(shelves::wakeAfterCommit);
            }
        }
    }

    void recall(@Observes Leased memo) {
        runs.enter(memo.attempt(), memo.login(), memo.repository());
        entries.lease(memo.attempt().run(), memo.entries());
    }
}
