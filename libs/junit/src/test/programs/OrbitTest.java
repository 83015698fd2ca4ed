import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class OrbitTest {
    private static int tries;

    @Test
    void passes() {}

    @Test
    void fails() {
        assertEquals(400, 180);
    }

    @Test
    void errs() {
        throw new IllegalStateException("no pad");
    }

    @Test
    void flaky() {
        assertEquals(2, ++tries);
    }

    @Test
    @Disabled("needs 8 GPUs")
    void skipped() {}
}
