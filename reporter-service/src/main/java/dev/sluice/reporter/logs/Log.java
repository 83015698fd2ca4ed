package dev.sluice.reporter.logs;

import dev.sluice.reporter.logs.text.Tally;

/**
 * A log as it was at one moment, up to its first gap.
 *
 * @param complete whether that is all there will be
 */
public record Log(LogId id, Tally tally, boolean complete) {
    public long length() {
        return tally.length();
    }
}
