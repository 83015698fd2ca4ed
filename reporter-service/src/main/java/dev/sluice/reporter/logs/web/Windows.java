package dev.sluice.reporter.logs.web;

import dev.sluice.reporter.logs.Log;
import dev.sluice.reporter.logs.Logs;
import dev.sluice.reporter.logs.text.TerminalLine;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Cuts bounded windows out of logs, and searches them. */
@Singleton
final class Windows {
    private static final int MOST_LINES = 500;
    private static final int MOST_CHARACTERS = 256 * 1024;
    private static final int MOST_HITS = 200;
    private static final int AROUND_A_HIT = 100;
    private static final int SCANS_AT_ONCE = 4;
    private static final int SCAN_QUEUE_SECONDS = 5;

    private final Logs logs;
    private final Semaphore scans = new Semaphore(SCANS_AT_ONCE, true);

    /** @param more whether the log has further hits */
    record Hits(List<Hit> hits, boolean more) {}

    record Hit(long number, String before, String match, String after) {}

    private record Raw(long number, String text) {}

    Windows(Logs logs) {
        this.logs = logs;
    }

    /** @param last whether to take the range's last lines, if there are too many */
    Window of(Log log, long from, long to, boolean last, Optional<Long> rank) {
        long end = Math.max(from, Math.min(to, log.tally().lines() + 1));
        Supplier<Window> cut = () -> last ? last(log, from, end, rank) : first(log, from, end, rank);
        return rank.isPresent() ? scan(cut) : cut.get();
    }

    Hits search(Log log, String text, Optional<Long> rank) {
        String wanted = folded(text);
        List<Hit> hits = new ArrayList<>();
        return scan(() -> {
            logs.lines(log, 1, Long.MAX_VALUE, (number, raw) -> {
                String line = TerminalLine.plain(raw);
                int at = folded(line).indexOf(wanted);
                if (at >= 0 && isOf(rank, raw)) {
                    int end = at + wanted.length();
                    hits.add(new Hit(
                            number,
                            line.substring(boundary(line, at - AROUND_A_HIT), at),
                            line.substring(at, end),
                            line.substring(end, boundary(line, end + AROUND_A_HIT))));
                }
                return hits.size() <= MOST_HITS;
            });
            return new Hits(hits.subList(0, Math.min(hits.size(), MOST_HITS)), hits.size() > MOST_HITS);
        });
    }

    private Window first(Log log, long from, long to, Optional<Long> rank) {
        Held held = new Held();
        logs.lines(log, from, to, (number, raw) -> {
            if (isOf(rank, raw)) {
                held.add(new Raw(number, raw));
            }
            return !held.isOverfull();
        });
        long end = held.isOverfull() ? held.lines.removeLast().number() : to;
        return held.window(from, end);
    }

    /** Lines can only be read forwards, so it starts ever further back until it has enough. */
    private Window last(Log log, long from, long to, Optional<Long> rank) {
        for (long reach = MOST_LINES + 1; ; reach *= 16) {
            long start = Math.max(from, to - reach);
            Held held = new Held();
            logs.lines(log, start, to, (number, raw) -> {
                if (isOf(rank, raw)) {
                    held.add(new Raw(number, raw));
                    held.dropOldest();
                }
                return true;
            });
            if (held.dropped > 0 || start == from) {
                return held.window(Math.max(start, held.dropped + 1), to);
            }
        }
    }

    private <T> T scan(Supplier<T> work) {
        try {
            if (!scans.tryAcquire(SCAN_QUEUE_SECONDS, TimeUnit.SECONDS)) {
                throw new Refusal(Response.Status.TOO_MANY_REQUESTS, "Too many searches are running. Try again.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        try {
            return work.get();
        } finally {
            scans.release();
        }
    }

    private static boolean isOf(Optional<Long> rank, String raw) {
        if (rank.isEmpty()) {
            return true;
        }
        Integer label = TerminalLine.rankOf(raw);
        return label != null && label.longValue() == rank.get();
    }

    /** In lower case, with each character in its place: only the dotted capital I would become two. */
    private static String folded(String text) {
        return text.replace('İ', 'i').toLowerCase(Locale.ROOT);
    }

    private static int boundary(String line, int index) {
        int within = Math.max(0, Math.min(index, line.length()));
        return within < line.length() && Character.isLowSurrogate(line.charAt(within)) ? within - 1 : within;
    }

    private static final class Held {
        final Deque<Raw> lines = new ArrayDeque<>();
        long dropped;
        private int characters;

        void add(Raw line) {
            lines.addLast(line);
            characters += line.text().length();
        }

        boolean isOverfull() {
            return lines.size() > MOST_LINES || characters > MOST_CHARACTERS;
        }

        void dropOldest() {
            while (isOverfull()) {
                Raw oldest = lines.removeFirst();
                characters -= oldest.text().length();
                dropped = oldest.number();
            }
        }

        Window window(long from, long to) {
            return new Window(
                    from,
                    to,
                    lines.stream()
                            .map(line -> new Window.Line(
                                    line.number(),
                                    TerminalLine.rankOf(line.text()),
                                    TerminalLine.of(line.text()).spans()))
                            .toList());
        }
    }
}
