package dev.sluice.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoPartsTest {
    record Note(String text) implements Memo {}

    private final MemoParts reader = new MemoParts();

    @Test
    void aLargeMemoIsJoinedOnceAllItsPartsHaveComeThoughSomeCameTwice() {
        Note note = new Note("\u00e9x".repeat(MemoParts.BYTES));
        List<Envelope> parts = MemoParts.of(note, "key");

        assertThat(parts).hasSize(4).allMatch(part -> part.data().length <= MemoParts.BYTES);
        assertThat(Stream.of(0, 1, 0, 1, 2).map(parts::get).map(this::add)).allMatch(Optional::isEmpty);
        MemoParts.Whole whole = add(parts.get(3)).orElseThrow();
        assertThat(whole.memo()).isEqualTo(note);
        assertThat(whole.id())
                .as("the id that the outbox notes as seen")
                .isEqualTo(parts.get(0).id());
    }

    @Test
    void aRecordCannotNameAClassThatIsNoMemo() {
        MemoParts.Whole whole =
                reader.add("a/0/1", "java.lang.String", Json.write("text")).orElseThrow();

        assertThatThrownBy(whole::memo).isInstanceOf(ClassCastException.class);
    }

    private Optional<MemoParts.Whole> add(Envelope part) {
        return reader.add(part.id(), part.type(), part.data());
    }
}
