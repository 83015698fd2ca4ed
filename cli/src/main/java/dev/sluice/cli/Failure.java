package dev.sluice.cli;

/** Ends a command with a message for its user. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Exit exit;

    private Failure(Exit exit, String message) {
        super(message);
        this.exit = exit;
    }

    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, message);
    }

    public static Failure infrastructure(String message) {
        return new Failure(Exit.INFRASTRUCTURE, message);
    }

    public Exit exit() {
        return exit;
    }
}
