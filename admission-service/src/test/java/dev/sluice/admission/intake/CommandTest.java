package dev.sluice.admission.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.Sha;
import dev.sluice.service.Refusal;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
    @Test
    void eachCommandIsRead() {
        assertThat(Command.parse("/sluice run gpu  a=1 b=\"x  y=$(id)\" c="))
                .contains(new Command.Run(Optional.of("gpu"), Map.of("a", "1", "b", "x  y=$(id)", "c", "")));
        assertThat(Command.parse("/sluice run a=1")).contains(new Command.Run(Optional.empty(), Map.of("a", "1")));
        assertThat(Command.parse("/sluice approve " + "A".repeat(40)))
                .contains(new Command.Approve(new Sha("a".repeat(40))));
        assertThat(Command.parse("/sluice\tretry")).contains(new Command.Retry());
        assertThat(Command.parse("/sluice cancel")).contains(new Command.Cancel());
        assertThat(Command.parse("/sluice")).contains(new Command.Help());
        assertThat(Command.parse("/sluices run")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "/sluice approve, all 40 digits",
        "/sluice approve abc1234, all 40 digits",
        "/sluice rnu, no command 'rnu'",
        "/sluice cancel gpu, no more words",
        "/sluice run gpu fast, INPUT=VALUE",
        "/sluice run a=1 a=2, each input once",
        "/sluice run a=\"x, not closed"
    })
    void aMalformedCommandIsRefusedWithTheCause(String line, String cause) {
        assertThatThrownBy(() -> Command.parse(line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "1")
    void aQuotedValueComesBackAsItWas(@ForAll String text) {
        String value = text.replace("\"", "");
        assertThat(Command.parse("/sluice run k=\"" + value + "\""))
                .contains(new Command.Run(Optional.empty(), Map.of("k", value)));
    }

    @Test
    void theLongestLineIsRead() {
        assertThat(Command.parse("/sluice run k=" + "\"a\"b".repeat(2_400))).isPresent();
    }
}
