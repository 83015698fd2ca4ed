package dev.sluice.scheduler.judge;

import dev.sluice.api.TestCase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a job's test reports add up to.
 *
 * @param passed flaky tests among them
 * @param firstFailed the names of a few
 * @param unreadable what is wrong with the first report that could not be read
 */
public record Tally(int passed, int failed, int skipped, List<String> firstFailed, Optional<String> unreadable) {
    public static final Tally NONE = new Tally(0, 0, 0, List.of(), Optional.empty());

    private static final int NAMED = 3;

    public Tally with(TestCase test) {
        return switch (test.outcome()) {
            case PASSED, FLAKY -> new Tally(passed + 1, failed, skipped, firstFailed, unreadable);
            case SKIPPED -> new Tally(passed, failed, skipped + 1, firstFailed, unreadable);
            case FAILED ->
                new Tally(
                        passed,
                        failed + 1,
                        skipped,
                        failed >= NAMED
                                ? firstFailed
                                : Stream.concat(firstFailed.stream(), Stream.of(test.fullName()))
                                        .toList(),
                        unreadable);
        };
    }

    public Tally withUnreadable(String why) {
        return new Tally(passed, failed, skipped, firstFailed, unreadable.or(() -> Optional.of(why)));
    }

    public int total() {
        return passed + failed + skipped;
    }
}
