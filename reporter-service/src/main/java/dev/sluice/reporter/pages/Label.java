package dev.sluice.reporter.pages;

import dev.sluice.api.RunView;
import dev.sluice.events.CellState;
import dev.sluice.events.RunState;
import dev.sluice.events.Word;

/**
 * A state as the pages show it.
 *
 * @param style the class that gives it a colour and a sign
 */
public record Label(String style, String text) {
    public static Label of(Word state) {
        String word = state.word();
        return new Label(
                word, word.equals(RunState.INFRA_ERROR.word()) ? "infrastructure error" : word.replace('-', ' '));
    }

    public static Label of(RunView.Cell cell) {
        Label plain = of(cell.state());
        if (cell.state() == CellState.SKIPPED && cell.blocks()) {
            return new Label(plain.style, "not run");
        }
        return new Label(
                plain.style,
                (cell.hasMergeConflict() ? "merge conflict" : plain.text) + (cell.advisory() ? " (advisory)" : ""));
    }

    public boolean isPassed() {
        return style.equals(CellState.PASSED.word());
    }

    /** For SVG, whose text takes no sign from a style sheet. */
    public String sign() {
        return switch (style) {
            case "passed" -> "✓";
            case "failed", "build-failed", "timed-out" -> "✕";
            case "infra-error" -> "▲";
            case "running" -> "◐";
            case "cancelled" -> "⊘";
            case "skipped" -> "–";
            default -> "○";
        };
    }
}
