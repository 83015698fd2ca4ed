package dev.sluice.cli;

public final class Terminal {
    private Terminal() {}

    /** One line that cannot move the cursor, for names and reasons that come from a pipeline or a cluster. */
    public static String plain(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }
}
