package dev.sluice.provisioner.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Toolchain;
import dev.sluice.events.Trust;
import dev.sluice.provisioner.toolchain.Entry.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EvictionTest {
    private static final List<RunId> LEASED = List.of(RunId.random());

    @Test
    void aBumpReachesOnlyOlderVersionsOfItsOwnTrustOrOfBranchesBelowIt() {
        Entry old = entry("a", "7.9", Trust.DEFAULT_BRANCH, 0, List.of());
        Entry branches = entry("b", "7.9", Trust.BRANCH, 0, List.of());
        Entry bump = entry("c", "7.14", Trust.DEFAULT_BRANCH, 0, List.of());

        assertThat(Eviction.supersedes(bump, old)).isTrue();
        assertThat(Eviction.supersedes(bump, branches)).isTrue();
        assertThat(Eviction.supersedes(old, bump)).isFalse();
        assertThat(Eviction.supersedes(old, branches)).isFalse();
        assertThat(Eviction.supersedes(entry("d", "8", Trust.BRANCH, 0, List.of()), old))
                .isFalse();
        assertThat(Eviction.supersedes(entry("e", "8", Trust.FORK, 0, List.of()), old))
                .isFalse();
    }

    @Test
    void theLeastRecentlyUsedGoUntilTheRestFitButNoLeasedOne() {
        List<Entry> entries = List.of(
                entry("newest", "1", Trust.BRANCH, 3, List.of()),
                entry("leased", "1", Trust.BRANCH, 0, LEASED),
                entry("older", "1", Trust.BRANCH, 1, List.of()));

        assertThat(Eviction.choose(entries, Optional.empty())).isEmpty();
        assertThat(Eviction.choose(entries, Optional.of(30L))).isEmpty();
        assertThat(Eviction.choose(entries, Optional.of(29L))).containsExactly("older");
        assertThat(Eviction.choose(entries, Optional.of(1L))).containsExactly("older", "newest");
    }

    @Test
    void aBuildGoesWithWhatItWasBuiltAgainst() {
        List<Entry> entries = List.of(
                entry("rocm", "1", Trust.BRANCH, 0, List.of()),
                entry("mpi", "1", Trust.BRANCH, 1, List.of(), new Tree("rocm", "1", "/rocm", "rocm")));

        assertThat(Eviction.choose(entries, Optional.of(10L))).containsExactly("rocm", "mpi");
    }

    private static Entry entry(String id, String version, Trust trust, int lastUse, List<RunId> leases, Tree... needs) {
        Toolchain toolchain = new Toolchain.Built("kit", version, List.of(), "recipe", List.of(), null);
        Making making = new Making(new Repository("acme/a", 1L), toolchain, null, List.of(), List.of(needs));
        return new Entry(
                id,
                "alpha",
                trust,
                making.key(),
                making,
                State.READY,
                null,
                false,
                10,
                Instant.ofEpochSecond(lastUse),
                leases);
    }
}
