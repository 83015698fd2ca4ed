package dev.sluice.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void aSeedGivesTheSameInputsAgainAndAnotherGivesOthers() {
        assertThat(inputs(1)).isEqualTo(inputs(1)).isNotEqualTo(inputs(2));
    }

    @Test
    void aSubclassOfTheRefusalIsACrash() {
        assertThatThrownBy(() -> Fuzz.of("12").check(100, IllegalArgumentException.class, Integer::parseInt))
                .hasMessageContaining("NumberFormatException");
    }

    @Test
    void recursionOverTheInputIsFound() {
        assertThatThrownBy(() -> Fuzz.of("ab").check(500, input -> input.matches("(a|b|\\W)*c?")))
                .hasMessageContaining("StackOverflowError");
    }

    @Test
    void aHangIsFound() {
        Fuzz impatient = new Fuzz(List.of("a"), List.of(), 10, Duration.ofMillis(20));
        assertThatThrownBy(
                        () -> impatient.check(1, IllegalStateException.class, input -> new CountDownLatch(1).await()))
                .hasMessageContaining("no answer");
    }

    @Test
    void aParserThatRefusesEverythingShowsNothing() {
        assertThatThrownBy(() -> Fuzz.of("a").check(10, input -> false)).hasMessageContaining("shows too little");
    }

    private static List<String> inputs(long seed) {
        return Stream.generate(new Mutator(List.of("a: [1, 2]"), List.of(), 100, seed)::next)
                .limit(50)
                .toList();
    }
}
