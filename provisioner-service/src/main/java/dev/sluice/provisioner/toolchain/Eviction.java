package dev.sluice.provisioner.toolchain;

import dev.sluice.events.Toolchain;
import dev.sluice.provisioner.download.Versions;
import dev.sluice.provisioner.toolchain.Entry.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of a login's trees have to go. */
final class Eviction {
    private Eviction() {}

    /** Whether the arrival of one tree is a version bump for another. */
    static boolean supersedes(Entry fresh, Entry old) {
        return old.state() == State.READY
                && old.login().equals(fresh.login())
                && old.making()
                        .repository()
                        .key()
                        .equals(fresh.making().repository().key())
                && old.name().equals(fresh.name())
                && fresh.serves(old.trust())
                && !old.making().channel().map(Toolchain.Channel::keep).orElse(false)
                && Versions.ORDER.compare(old.making().version(), fresh.making().version()) < 0;
    }

    /** The ids of ready trees to retire. No leased one is among them, so the cache may stay above its size. */
    static Set<String> choose(List<Entry> entries, Optional<Long> cacheSize) {
        List<Entry> kept = new ArrayList<>(
                entries.stream().filter(entry -> entry.state() == State.READY).toList());
        // Of trees that were last used together, a build goes before what it needs.
        kept.sort(Comparator.comparing(Entry::lastUse)
                .thenComparing(entry -> -entry.making().needs().size()));
        Set<String> chosen = new LinkedHashSet<>();
        for (Optional<Entry> next = next(kept, cacheSize); next.isPresent(); next = next(kept, cacheSize)) {
            kept.remove(next.get());
            chosen.add(next.get().id());
        }
        return chosen;
    }

    private static Optional<Entry> next(List<Entry> kept, Optional<Long> cacheSize) {
        Set<String> ids = kept.stream().map(Entry::id).collect(Collectors.toSet());
        List<Entry> free =
                kept.stream().filter(entry -> entry.leases().isEmpty()).toList();
        boolean tooBig = kept.stream().mapToLong(Entry::bytes).sum() > cacheSize.orElse(Long.MAX_VALUE);
        return free.stream()
                .filter(entry -> entry.superseded()
                        || entry.making().needs().stream()
                                .anyMatch(need -> need.entry() != null && !ids.contains(need.entry())))
                .findFirst()
                .or(() -> tooBig ? free.stream().findFirst() : Optional.empty());
    }
}
