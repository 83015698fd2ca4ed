package dev.sluice.scheduler.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.scheduler.log.LogCap;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;

/**
 * Puts a star for each byte of a secret. Nothing moves, so a log can be masked from any offset, with no state.
 *
 * <p>Text is held as one character for each byte. A secret counts line by line, since tools indent or label lines.
 */
public final class Mask {
    public static final Mask NONE = new Mask(List.of(), false);

    /** For a job whose secrets are no longer known. */
    static final Mask ALL = new Mask(List.of(), true);

    /** At the very end of a log, fewer bytes than this are more likely chance than the start of a secret. */
    private static final int TELLING_BYTES = 4;

    private final List<String> lines;
    private final boolean all;
    private final int longest;

    private Mask(List<String> lines, boolean all) {
        this.lines = lines;
        this.all = all;
        longest = lines.stream().mapToInt(String::length).max().orElse(0);
    }

    public static Mask of(Collection<String> secrets) {
        return new Mask(
                secrets.stream()
                        .flatMap(secret -> tellingLines(secret).stream())
                        .distinct()
                        .map(line -> new String(line.getBytes(UTF_8), ISO_8859_1))
                        .toList(),
                false);
    }

    /** The lone braces of a JSON key would mask every brace. */
    private static List<String> tellingLines(String secret) {
        return secret.lines()
                .map(String::strip)
                .filter(line -> !line.matches("[\\[\\]{},]{0,2}"))
                .toList();
    }

    /** How far from a byte another can be, and still decide whether it is masked. */
    public int reach() {
        return lines.isEmpty() ? 0 : longest + LogCap.MAX_CUT_BYTES;
    }

    public String text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        hideWholeLines(new String(bytes, ISO_8859_1), bytes);
        return new String(bytes, UTF_8);
    }

    /** Leaves off an end that may become a secret, unless the log has ended. */
    public byte[] log(byte[] window, boolean ended) {
        String text = new String(window, ISO_8859_1);
        byte[] masked = window.clone();
        hideWholeLines(text, masked);
        for (Matcher cut = LogCap.CUT.matcher(text); longest > 0 && cut.find(); ) {
            hide(masked, cut.start() - begunBefore(text, cut.start()), cut.start());
            hide(masked, cut.end(), cut.end() + longest - 1, text.indexOf('\n', cut.end()));
        }
        int begun = begunBefore(text, text.length());
        if (ended && begun >= TELLING_BYTES) {
            hide(masked, masked.length - begun, masked.length);
        }
        return ended ? masked : Arrays.copyOf(masked, masked.length - begun);
    }

    private void hideWholeLines(String text, byte[] masked) {
        if (all) {
            hide(masked, 0, masked.length);
        }
        for (String line : lines) {
            for (int at = text.indexOf(line); at >= 0; at = text.indexOf(line, at + 1)) {
                hide(masked, at, at + line.length());
            }
        }
    }

    /** The length of the longest unfinished secret that reaches up to the position. */
    private int begunBefore(String text, int end) {
        int begun = 0;
        for (String line : lines) {
            for (int length = Math.min(end, line.length() - 1); length > begun; length--) {
                if (text.regionMatches(end - length, line, 0, length)) {
                    begun = length;
                }
            }
        }
        return begun;
    }

    private static void hide(byte[] bytes, int from, int to, int lineEnd) {
        hide(bytes, from, lineEnd < 0 ? to : Math.min(to, lineEnd));
    }

    private static void hide(byte[] bytes, int from, int to) {
        Arrays.fill(bytes, from, Math.min(to, bytes.length), (byte) '*');
    }
}
