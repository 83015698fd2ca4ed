package dev.sluice.api;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.events.Word;
import org.jspecify.annotations.Nullable;

/**
 * One test of a JUnit report.
 *
 * @param suite its class, or else the suite around it
 * @param message why it failed or was skipped, in at most {@link #MAX_MESSAGE} characters
 * @param details the failure's text, in at most {@link #MAX_DETAILS} characters
 * @param file the place of the failure, as a path in the repository
 */
public record TestCase(
        String suite,
        String name,
        Outcome outcome,
        @Nullable Double seconds,
        @Nullable String message,
        @Nullable String details,
        @Nullable String file,
        @Nullable Integer line) {

    public static final int MAX_NAME = 500;
    public static final int MAX_MESSAGE = 1_000;
    public static final int MAX_DETAILS = 4_000;

    /** Of one attempt. */
    public static final int MAX_CASES = 1_000_000;

    public enum Outcome implements Word {
        PASSED,
        FAILED,
        SKIPPED,
        /** It has both failed and passed on this commit. */
        FLAKY;

        /** Declared again, since the OpenAPI generator does not see an inherited method. */
        @JsonValue
        @Override
        public String word() {
            return Word.super.word();
        }
    }

    public String fullName() {
        return suite.isEmpty() ? name : suite + "." + name;
    }
}
