package dev.sluice.junit;

import dev.sluice.api.TestCase;
import dev.sluice.api.TestCase.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A test case whose end tag is yet to come. */
final class Draft {
    /** The name of a failure that belongs to no one test. */
    private static final String OF_SUITE = "(suite)";

    /** From the least to the most telling. */
    private static final List<Outcome> RANKS = List.of(Outcome.PASSED, Outcome.SKIPPED, Outcome.FLAKY, Outcome.FAILED);

    /** CTest writes these as skips, though it counts them as failures. */
    private static final Set<String> NOT_STARTED =
            Set.of("Unable to find executable", "Required Files Missing", "Fixture dependency failed");

    private final String suite;
    private final String name;
    private final String time;
    private final String file;
    private final String line;

    private Outcome outcome = Outcome.PASSED;
    private String message = "";
    private Text details = new Text();
    private final Text output = new Text();

    Draft(String suite, String name, String time, String file, String line) {
        this.suite = suite;
        this.name = name.isEmpty() ? OF_SUITE : name;
        this.time = time;
        this.file = file;
        this.line = line;
    }

    void status(String word) {
        switch (word) {
            case "fail", "failed" -> note(Outcome.FAILED, "");
            case "notrun", "disabled", "skipped", "suppressed" -> note(Outcome.SKIPPED, "");
            default -> {}
        }
    }

    /** Returns where the text of an element inside the case goes, if it is of use. */
    @Nullable
    Text child(String element, String said) {
        return switch (element) {
            case "failure", "error" -> note(Outcome.FAILED, said);
            // A test that failed each rerun has a failure too, which outranks these.
            case "flakyFailure", "flakyError", "rerunFailure", "rerunError" -> note(Outcome.FLAKY, said);
            case "skipped" -> note(NOT_STARTED.contains(said) ? Outcome.FAILED : Outcome.SKIPPED, said);
            case "system-out", "system-err" -> outcome == Outcome.FAILED ? output : null;
            default -> null;
        };
    }

    private @Nullable Text note(Outcome seen, String said) {
        if (RANKS.indexOf(seen) < RANKS.indexOf(outcome)) {
            return null;
        }
        if (seen != outcome) {
            outcome = seen;
            message = "";
            details = new Text();
        }
        message = message.isEmpty() ? said : message;
        return details;
    }

    TestCase finish(Places places, UnaryOperator<String> mask) {
        String shownSuite = Text.cut(mask.apply(suite), TestCase.MAX_NAME);
        String shownName = Text.cut(mask.apply(name), TestCase.MAX_NAME);
        if (outcome == Outcome.PASSED) {
            return new TestCase(shownSuite, shownName, outcome, seconds(), null, null, null, null);
        }
        String said = Text.cut(mask.apply(message).strip(), TestCase.MAX_MESSAGE);
        if (outcome == Outcome.SKIPPED) {
            return new TestCase(shownSuite, shownName, outcome, seconds(), orNull(said), null, null, null);
        }
        String own = details.shown(mask);
        String text = own.isEmpty() ? output.shown(mask) : own;
        Optional<Places.Place> place =
                places.in(text).or(() -> places.in(said)).or(() -> places.at(mask.apply(file), line));
        return new TestCase(
                shownSuite,
                shownName,
                outcome,
                seconds(),
                orNull(said),
                orNull(text),
                place.map(Places.Place::file).orElse(null),
                place.map(Places.Place::line).orElse(null));
    }

    private @Nullable Double seconds() {
        try {
            // Surefire groups thousands.
            double seconds =
                    time.isEmpty() ? -1 : Double.parseDouble(time.contains(".") ? time.replace(",", "") : time);
            return Double.isFinite(seconds) && seconds >= 0 ? seconds : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
