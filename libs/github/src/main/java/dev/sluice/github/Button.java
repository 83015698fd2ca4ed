package dev.sluice.github;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What a check offers to click. GitHub allows 20 characters for a label, and 40 for a description. */
public enum Button {
    APPROVE("Approve", "Let this commit run on the clusters"),
    RERUN("Re-run all", "Run every job again"),
    RERUN_FAILED("Re-run failed", "Run again what did not pass");

    private final String label;
    private final String description;

    Button(String label, String description) {
        this.label = label;
        this.description = description;
    }

    public static Optional<Button> of(String identifier) {
        return Arrays.stream(values())
                .filter(button -> button.identifier().equals(identifier))
                .findFirst();
    }

    /** What the webhook of a click names. */
    public String identifier() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public CheckRun.Action action() {
        return new CheckRun.Action(label, description, identifier());
    }
}
