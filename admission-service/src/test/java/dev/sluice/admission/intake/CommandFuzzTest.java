package dev.sluice.admission.intake;

import dev.sluice.fuzz.Fuzz;
import dev.sluice.service.Refusal;
import org.junit.jupiter.api.Test;

class CommandFuzzTest {
    @Test
    void anyLineIsACommandOrNoneOrIsRefused() {
        Fuzz.of("/sluice run gpu nodes=2 note=\"a b\"", "/sluice approve " + "a".repeat(40), "/sluice retry", "/sluice")
                .with("cancel", "help", "\"\"", "\"a\"b")
                .upTo(10_000)
                .check(1_000, Refusal.class, Command::parse);
    }
}
