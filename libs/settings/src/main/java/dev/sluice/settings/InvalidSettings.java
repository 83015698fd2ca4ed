package dev.sluice.settings;

/** Its message is for the operator: one fault a line, each with the key's name. */
public final class InvalidSettings extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InvalidSettings(String message) {
        super(message, null, false, false);
    }
}
