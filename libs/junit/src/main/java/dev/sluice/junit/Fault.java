package dev.sluice.junit;

/** What is wrong with a report, other than its XML. It is unchecked, so that it can pass through the parser. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    Fault(String why) {
        super(why, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
