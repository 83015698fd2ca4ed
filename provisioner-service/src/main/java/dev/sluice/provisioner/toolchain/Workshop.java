package dev.sluice.provisioner.toolchain;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.events.Toolchain;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.download.Release;
import dev.sluice.provisioner.log.ProvisionLog;
import dev.sluice.provisioner.toolchain.Entry.State;
import io.quarkus.narayana.jta.QuarkusTransaction;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The slow work on one login. Each piece ends by recording what came of it and waking the attempts that wait. */
final class Workshop {
    private static final Logger LOG = Logger.getLogger(Workshop.class);
    private static final List<Duration> PAUSES = List.of(Duration.ofSeconds(1), Duration.ofSeconds(3));

    private final String login;
    private final Trees trees;
    private final Entries entries;
    private final Runs runs;
    private final Releases releases;
    private final ProvisionLog log;

    Workshop(String login, Trees trees, Entries entries, Runs runs, Releases releases, ProvisionLog log) {
        this.login = login;
        this.trees = trees;
        this.entries = entries;
        this.runs = runs;
        this.releases = releases;
        this.log = log;
    }

    void run(Errand errand) {
        List<RunId> run = List.of(errand.run());
        String name = errand.toolchain().name();
        List<AttemptId> waiting =
                entries.locked(login, () -> isOpen(errand) ? runs.waiting(login, run, name) : List.of());
        if (waiting.isEmpty()) {
            return;
        }
        Runnable record = attempt(
                name,
                () -> perform(errand, line -> waiting.forEach(attempt -> log.line(attempt, line))),
                fault -> () -> runs.fail(run, login, name, fault));
        entries.change(login, () -> {
            record.run();
            runs.wake(runs.waiting(login, run, name));
        });
    }

    /** An attempt that asks while the errand is under way wakes it once more. */
    private boolean isOpen(Errand errand) {
        String name = errand.toolchain().name();
        return !runs.pins(errand.run()).containsKey(name)
                && runs.waiting(login, List.of(errand.run()), name).stream()
                        .anyMatch(attempt -> runs.findings(attempt, login).stream()
                                .noneMatch(finding -> finding.name().equals(name)));
    }

    private Runnable perform(Errand errand, Consumer<String> say) {
        String name = errand.toolchain().name();
        if (errand.toolchain() instanceof Toolchain.Preinstalled given) {
            Tree tree = Selection.treeOf(given);
            if (!trees.missing(List.of(tree)).isEmpty()) {
                throw Selection.noSuchPath(tree, login);
            }
            trees.run("verify", given.verify(), tree, List.of(), say);
            return () -> runs.pass(errand.run(), login, name);
        }
        Release release =
                persistently(() -> releases.resolve(errand.repository(), (Toolchain.Download) errand.toolchain()), say);
        return () -> runs.pin(errand.run(), name, release);
    }

    void download(String id) {
        entries.locked(login, () -> entries.find(id).filter(this::claim))
                .ifPresent(entry -> make(entry, () -> install(entry)));
    }

    /** A download that has begun was cut off by a crash. Its tar may still be writing, so it gets a new folder. */
    private boolean claim(Entry entry) {
        if (entry.state() == State.MAKING) {
            giveUp(entry);
        } else if (entry.state() == State.WANTED) {
            entries.begin(entry);
        }
        return entry.state() == State.WANTED;
    }

    private long install(Entry entry) {
        Toolchain.Download toolchain = (Toolchain.Download) entry.making().toolchain();
        Release release = requireNonNull(entry.making().release());
        Consumer<String> say = audience(entry);
        long start = System.nanoTime();
        persistently(
                () -> {
                    say.accept("Downloading " + release.fileName() + " from channel " + release.channel());
                    try (InputStream body = releases.open(entry.making().repository(), release)) {
                        trees.unpack(entry.id(), release.fileName(), body, toolchain.sha256());
                        return release;
                    } catch (IOException e) {
                        throw new Obstacle(
                                Outlook.DOUBTFUL, "Cannot download " + release.fileName() + ": " + e.getMessage());
                    }
                },
                say);
        Consumer<String> sayNow = audience(entry);
        sayNow.accept(String.format(
                Locale.ROOT, "Unpacked %s in %.1f s", release.fileName(), (System.nanoTime() - start) / 1e9));
        trees.run("post-install", toolchain.postInstall(), trees.of(entry), List.of(), sayNow);
        return verifyAndSeal(entry);
    }

    void concludeBuild(String id) {
        entries.locked(login, () -> entries.find(id).filter(this::wasBuilt))
                .ifPresent(entry -> make(entry, () -> verifyAndSeal(entry)));
    }

    private boolean wasBuilt(Entry entry) {
        Runs.Progress progress = runs.progress(requireNonNull(entry.builder()));
        if (entry.state() == State.MAKING && progress == Runs.Progress.GONE) {
            giveUp(entry);
        }
        return entry.state() == State.MAKING && progress == Runs.Progress.PASSED;
    }

    private long verifyAndSeal(Entry entry) {
        trees.run(
                "verify",
                entry.making().toolchain().verify(),
                trees.of(entry),
                entry.making().needs(),
                audience(entry));
        return trees.seal(entry);
    }

    private void make(Entry entry, LongSupplier work) {
        Runnable record = attempt(
                entry.name(),
                () -> {
                    long bytes = work.getAsLong();
                    return () -> entries.finish(entry, bytes);
                },
                fault -> () -> {
                    // Another run's checkout may build better, so it takes over.
                    AttemptId builder = entry.builder();
                    runs.fail(builder == null ? leases(entry) : List.of(builder.run()), login, entry.name(), fault);
                    entries.abandon(entry);
                });
        entries.change(login, () -> {
            record.run();
            runs.wake(login, entry.making().repository(), entry.name());
        });
    }

    private void giveUp(Entry entry) {
        entries.abandon(entry);
        runs.wake(login, entry.making().repository(), entry.name());
    }

    private List<RunId> leases(Entry entry) {
        return entries.find(entry.id()).map(Entry::leases).orElse(List.of());
    }

    /** Writes to the logs of the attempts that wait for the tree now. */
    private Consumer<String> audience(Entry entry) {
        List<AttemptId> waiting =
                QuarkusTransaction.requiringNew().call(() -> runs.waiting(login, leases(entry), entry.name()));
        return line -> waiting.forEach(attempt -> log.line(attempt, line));
    }

    /** Returns what to record. Work that a shutdown cuts off is left to the next owner, and fails nobody. */
    private Runnable attempt(String name, Supplier<Runnable> work, Function<Obstacle, Runnable> failure) {
        try {
            return work.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            LOG.warnf(e instanceof Obstacle ? null : e, "Toolchain %s on %s: %s", name, login, e.getMessage());
            return failure.apply(
                    e instanceof Obstacle obstacle
                            ? obstacle
                            : new Obstacle(
                                    Outlook.DOUBTFUL, "The provisioner cannot provide toolchain " + name + ": " + e));
        }
    }

    private static <T> T persistently(Supplier<T> work, Consumer<String> say) {
        for (Duration pause : PAUSES) {
            try {
                return work.get();
            } catch (Obstacle obstacle) {
                if (obstacle.outlook() == Outlook.LASTING) {
                    throw obstacle;
                }
                say.accept(obstacle.reason() + " Trying again.");
                try {
                    Thread.sleep(pause.toMillis());
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw obstacle;
                }
            }
        }
        return work.get();
    }
}
