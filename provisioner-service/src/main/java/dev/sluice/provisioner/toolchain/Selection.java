package dev.sluice.provisioner.toolchain;

import dev.sluice.events.AttemptId;
import dev.sluice.events.AttemptSpec;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.Toolchain;
import dev.sluice.messaging.Outbox;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.download.Release;
import dev.sluice.provisioner.toolchain.Entry.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at an attempt's toolchains, under the login's lock: it leases what is there, and orders what is not. */
final class Selection {
    private final Shelf shelf;
    private final Entries entries;
    private final Runs runs;
    private final Releases releases;
    private final AttemptId attempt;
    private final AttemptSpec spec;
    private final Map<String, List<String>> keyFiles;
    private final Map<String, Tree> ready = new LinkedHashMap<>();

    /** Why each toolchain that is not ready holds the attempt. */
    private final Map<String, String> awaited = new LinkedHashMap<>();

    private final List<String> leased = new ArrayList<>();
    private List<Entry> usable = List.of();
    private @Nullable BuildNeeded needed;
    private @Nullable Entry building;

    /**
     * @param trees those that are ready, if the disk bears it out
     * @param building the entry that this attempt is to build
     */
    record Result(List<Tree> trees, Optional<String> held, Optional<Entry> building) {
        static final Result OVER = new Result(List.of(), Optional.of("the attempt is over"), Optional.empty());
    }

    /** @param keyFiles git's ids, for each built toolchain */
    Selection(
            Shelf shelf,
            Entries entries,
            Runs runs,
            Releases releases,
            AttemptId attempt,
            AttemptSpec spec,
            Map<String, List<String>> keyFiles) {
        this.shelf = shelf;
        this.entries = entries;
        this.runs = runs;
        this.releases = releases;
        this.attempt = attempt;
        this.spec = spec;
        this.keyFiles = keyFiles;
    }

    static Tree treeOf(Toolchain.Preinstalled toolchain) {
        return new Tree(toolchain.name(), toolchain.version(), toolchain.path(), null);
    }

    static Obstacle noSuchPath(Tree tree, String login) {
        return new Obstacle(
                Outlook.LASTING,
                "The path of toolchain " + tree.name() + ", " + tree.path() + ", is no folder on " + login + ".");
    }

    Result make(Outbox outbox) {
        if (!runs.enter(attempt, shelf.login(), spec.repository())) {
            return Result.OVER;
        }
        Set<String> verified = verified();
        Map<String, Release> pins = runs.pins(attempt.run());
        usable = entries.of(spec.repository()).stream()
                .filter(entry -> entry.serves(spec.trust()))
                .toList();
        for (Toolchain toolchain : spec.provision().toolchains()) {
            if (toolchain instanceof Toolchain.Preinstalled given) {
                take(given, verified.contains(given.name()));
            } else if (toolchain instanceof Toolchain.Download download) {
                take(download, Optional.ofNullable(pins.get(download.name())));
            } else {
                take((Toolchain.Built) toolchain);
            }
        }
        entries.lease(attempt.run(), leased);
        if (!leased.isEmpty()) {
            outbox.remember(new Toolchains.Leased(attempt, shelf.login(), spec.repository(), List.copyOf(leased)));
        }
        runs.await(attempt, awaited.keySet());
        if (needed != null) {
            outbox.send(needed);
        }
        return new Result(
                List.copyOf(ready.values()), awaited.values().stream().findFirst(), Optional.ofNullable(building));
    }

    /** Throws the fault of any of the attempt's toolchains. */
    private Set<String> verified() {
        Set<String> names =
                spec.provision().toolchains().stream().map(Toolchain::name).collect(Collectors.toSet());
        List<Runs.Finding> findings = runs.findings(attempt, shelf.login()).stream()
                .filter(finding -> names.contains(finding.name()))
                .toList();
        findings.stream()
                .flatMap(finding -> finding.fault().stream())
                .findFirst()
                .ifPresent(fault -> {
                    throw fault;
                });
        return findings.stream().map(Runs.Finding::name).collect(Collectors.toSet());
    }

    private void take(Toolchain.Preinstalled toolchain, boolean verified) {
        if (toolchain.verify() == null || verified) {
            ready.put(toolchain.name(), treeOf(toolchain));
        } else {
            order(toolchain, "verifying toolchain ");
        }
    }

    private void take(Toolchain.Download toolchain, Optional<Release> pinned) {
        Optional<Release> release = pinned.or(() -> releases.known(spec.repository(), toolchain, usable));
        if (release.isEmpty()) {
            order(toolchain, "looking up toolchain ");
            return;
        }
        if (pinned.isEmpty()) {
            runs.pin(attempt.run(), toolchain.name(), release.get());
        }
        Making making = Making.of(spec.repository(), toolchain, release.get());
        Entry entry = find(making).orElseGet(() -> {
            Entry wanted = entries.add(shelf.login(), spec.trust(), making, null);
            shelf.downloadAfterCommit(wanted);
            return wanted;
        });
        use(entry, "installing toolchain " + making.title());
    }

    private void take(Toolchain.Built toolchain) {
        String reason = "waiting for the build of toolchain " + toolchain.name();
        if (!ready.keySet().containsAll(toolchain.needs())) {
            awaited.put(toolchain.name(), reason);
            return;
        }
        List<Tree> needs = toolchain.needs().stream().sorted().map(ready::get).toList();
        Making making = new Making(
                spec.repository(), toolchain, null, keyFiles.getOrDefault(toolchain.name(), List.of()), needs);
        boolean builds = toolchain.name().equals(spec.provision().builds());
        Optional<Entry> found = find(making);
        if (builds
                && (found.isEmpty()
                        || (found.get().isUnfinished()
                                && attempt.equals(found.get().builder())))) {
            Entry own = found.orElseGet(() -> entries.add(shelf.login(), spec.trust(), making, attempt));
            leased.add(own.id());
            building = own;
            return;
        }
        found.ifPresentOrElse(entry -> use(entry, reason), () -> awaited.put(toolchain.name(), reason));
        // Each run that waits has a build attempt of its own, which can take over.
        if (!builds && needed == null && found.filter(this::isBuilt).isEmpty()) {
            needed = new BuildNeeded(attempt, toolchain.name());
        }
    }

    private boolean isBuilt(Entry entry) {
        AttemptId builder = entry.builder();
        return entry.state() == State.READY || (builder != null && runs.progress(builder) == Runs.Progress.PASSED);
    }

    /** A run keeps to the tree that it has. Otherwise one that is ready comes first, and then the default branch's. */
    private Optional<Entry> find(Making making) {
        String key = making.key();
        return usable.stream()
                .filter(entry ->
                        entry.login().equals(shelf.login()) && entry.key().equals(key))
                .max(Comparator.<Entry, Boolean>comparing(
                                entry -> entry.leases().contains(attempt.run()))
                        .thenComparing(entry -> entry.state() == State.READY)
                        .thenComparing(Entry::trust));
    }

    private void use(Entry entry, String reason) {
        leased.add(entry.id());
        if (entry.state() == State.READY) {
            ready.put(entry.name(), shelf.trees().of(entry));
        } else {
            awaited.put(entry.name(), reason);
        }
    }

    private void order(Toolchain toolchain, String doing) {
        awaited.put(toolchain.name(), doing + toolchain.name());
        shelf.runAfterCommit(new Errand(attempt.run(), spec.repository(), toolchain));
    }
}
