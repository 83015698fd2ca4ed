package dev.sluice.reporter.pages.runs;

import dev.sluice.events.RunState;
import dev.sluice.reporter.pages.Formats;
import dev.sluice.reporter.pages.Label;
import java.util.Optional;

/** A name and a verdict, side by side. The text is stretched to fit, since the reader's font is unknown. */
public record Badge(Half name, Half verdict, String colour) {
    private static final int LETTER = 7;
    private static final int MARGIN = 6;
    private static final String GREY = "#6b7480";

    public record Half(String text, int x) {
        public int textX() {
            return x + MARGIN;
        }

        public int textWidth() {
            return LETTER * text.codePointCount(0, text.length());
        }

        public int width() {
            return textWidth() + 2 * MARGIN;
        }
    }

    static Badge of(String pipeline, Optional<RunState> state) {
        Half name = new Half(Formats.shortened(pipeline.replaceAll("\\p{C}", " "), 40), 0);
        String verdict = state.map(known -> Label.of(known).text()).orElse("no runs");
        return new Badge(
                name,
                new Half(verdict, name.width()),
                state.map(Badge::colourOf).orElse(GREY));
    }

    public int width() {
        return name.width() + verdict.width();
    }

    private static String colourOf(RunState state) {
        return switch (state) {
            case PASSED -> "#1a7f37";
            case FAILED -> "#cf222e";
            case INFRA_ERROR -> "#9a6700";
            default -> GREY;
        };
    }
}
