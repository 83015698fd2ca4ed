package dev.sluice.junit;

/** Its message names the file and the line. */
public final class UnreadableReport extends Exception {
    private static final long serialVersionUID = 1;

    UnreadableReport(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
