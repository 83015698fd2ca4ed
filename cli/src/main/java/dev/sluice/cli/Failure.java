package dev.sluice.cli;

import dev.sluice.yaml.Fault;
import java.util.List;

/** Ends a command with a message for its user. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Exit exit;

    private final transient List<Fault> faults;

    private Failure(Exit exit, String message, List<Fault> faults) {
        super(message);
        this.faults = faults;
        this.exit = exit;
    }

    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, message, List.of());
    }

    public static Failure faults(List<Fault> faults, String conclusion) {
        return new Failure(Exit.USAGE, conclusion, faults);
    }

    public static Failure infrastructure(String message) {
        return new Failure(Exit.INFRASTRUCTURE, message, List.of());
    }

    public Exit exit() {
        return exit;
    }

    List<Fault> faults() {
        return faults;
    }
}
