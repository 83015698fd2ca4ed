package dev.sluice.reporter.logs.web;

import dev.sluice.reporter.logs.text.TerminalLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wanted lines among those from {@code from} up to but without {@code to}, which may be less than was asked for. */
record Window(long from, long to, List<Line> lines) {
    record Line(long number, @Nullable Integer rank, List<TerminalLine.Span> spans) {}
}
