package dev.sluice.junit;

import dev.sluice.api.TestCase;
import java.util.function.UnaryOperator;

/** The start and the end of an element's text. A stack trace tells most at its start, and pytest at its end. */
final class Text {
    /** What is shown, and then room for the longest secret. */
    static final int WINDOW = TestCase.MAX_DETAILS + 64 * 1024;

    static final String GAP = "…";
    private static final String MIDDLE = GAP + "\n" + GAP;
    private static final int HALF = (TestCase.MAX_DETAILS - MIDDLE.length()) / 2;

    private final StringBuilder kept = new StringBuilder();

    void add(char[] characters, int start, int length) {
        kept.append(characters, start, length);
        if (kept.length() > 3 * WINDOW) {
            kept.delete(WINDOW, kept.length() - WINDOW);
        }
    }

    void endLine() {
        if (!kept.isEmpty() && kept.charAt(kept.length() - 1) != '\n') {
            kept.append('\n');
        }
    }

    String shown(UnaryOperator<String> mask) {
        String text = mask.apply(kept.toString()).strip();
        if (text.length() <= TestCase.MAX_DETAILS) {
            return text;
        }
        return text.substring(0, whole(text, HALF)) + MIDDLE + text.substring(whole(text, text.length() - HALF + 1));
    }

    static String cut(String text, int limit) {
        return text.length() <= limit ? text : text.substring(0, whole(text, limit - GAP.length())) + GAP;
    }

    /** The place, or the one before it if it lies within a character. */
    private static int whole(String text, int at) {
        return Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
    }
}
