package dev.sluice.scheduler.judge;

import java.util.List;
import java.util.Locale;

/**
 * What the job script did with the test reports: {@code reports kept BYTES MATCH...}, {@code reports excessive} or
 * {@code reports unkept}.
 *
 * @param bytes of the archive that holds them
 * @param matches one for each pattern
 */
public record Reports(State state, long bytes, List<Match> matches) {
    static final String WORD = "reports ";

    public enum State {
        KEPT,
        EXCESSIVE,
        UNKEPT
    }

    public enum Match {
        FOUND,
        MISSING,
        /** It matches only files that were there before the first step. */
        STALE
    }

    static Reports parse(String line) {
        if (!line.matches("[a-z0-9 ]+")) {
            throw new IllegalArgumentException("not a line of a record");
        }
        List<String> words = List.of(line.toUpperCase(Locale.ROOT).split(" ", -1));
        State state = State.valueOf(words.get(1));
        if (state != State.KEPT) {
            return new Reports(state, 0, List.of());
        }
        if (words.size() < 3 || !words.get(2).matches("\\d{1,10}")) {
            throw new IllegalArgumentException("not a line of a record");
        }
        return new Reports(
                state,
                Long.parseLong(words.get(2)),
                words.stream().skip(3).map(Match::valueOf).toList());
    }
}
