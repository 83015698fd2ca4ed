package dev.sluice.cli;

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

    public int status() {
        return status;
    }
}
