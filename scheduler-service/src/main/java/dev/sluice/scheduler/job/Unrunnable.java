package dev.sluice.scheduler.job;

/** The job asks for what its cluster or repository does not have, so another attempt would fare no better. */
public final class Unrunnable extends Exception {
    private static final long serialVersionUID = 1;

    public Unrunnable(String reason) {
        super(reason);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
