package dev.sluice.cli;

import dev.sluice.events.RunState;

public enum Exit {
    OK(0),
    FAILED(1),
    USAGE(2),
    INFRASTRUCTURE(3),
    INTERRUPTED(130);

    private final int status;

    Exit(int status) {
        this.status = status;
    }

    /** Of a run that has ended. */
    public static Exit of(RunState state) {
        return switch (state) {
            case PASSED -> OK;
            case INFRA_ERROR -> INFRASTRUCTURE;
            default -> FAILED;
        };
    }

    public int status() {
        return status;
    }
}
