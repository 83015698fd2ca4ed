package dev.sluice.provisioner.download;

import dev.sluice.events.Toolchain;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which versions a prefix stands for, and which of them is the greatest. */
public final class Versions {
    /** That of GNU sort -V, for versions that start with a digit. */
    public static final Comparator<String> ORDER = Comparator.<String, String>comparing(
                    Versions::withoutSuffix, Versions::compareRuns)
            .thenComparing(Versions::compareRuns)
            .thenComparing(Comparator.naturalOrder());

    private static final Pattern SUFFIX = Pattern.compile("(?:\\.[A-Za-z~][A-Za-z0-9~]*+)*+$");

    /** Any other word after a separator, as in 7.1-tests or 17.0.src, names another package. */
    private static final Pattern SHAPE = Pattern.compile(
            "(?i)\\d[a-z0-9~]*+(?:\\+[a-z0-9]++|[._-]"
                    + "(?:\\d[a-z0-9~]*+|(?:alpha|beta|dev|final|git|nightly|post|preview|pre|rc|snapshot|[abmpr])(?:\\d[a-z0-9]*+)?))*");

    private Versions() {}

    /** 7.1 matches 7.1.2, 7.1-3 and 7.1rc0, but not 7.14. The empty prefix matches all. */
    public static boolean matches(String prefix, String version) {
        if (prefix.isEmpty() || prefix.equals(version)) {
            return true;
        }
        if (!version.startsWith(prefix)) {
            return false;
        }
        char next = version.charAt(prefix.length());
        return next == '.' || next == '-' || (next >= 'a' && next <= 'z');
    }

    /**
     * What stands for {version} in a file's name.
     *
     * @param asked the prefix that is looked for, whose words count as part of a version
     */
    static Optional<String> in(String fileName, String pattern, String asked) {
        int start = pattern.indexOf(Toolchain.VERSION_MARK);
        String tail = pattern.substring(start + Toolchain.VERSION_MARK.length());
        int end = fileName.length() - tail.length();
        if (end <= start || !fileName.startsWith(pattern.substring(0, start)) || !fileName.endsWith(tail)) {
            return Optional.empty();
        }
        String version = fileName.substring(start, end);
        String unasked =
                !asked.isEmpty() && matches(asked, version) ? "0" + version.substring(asked.length()) : version;
        return SHAPE.matcher(unasked).matches() ? Optional.of(version) : Optional.empty();
    }

    private static String withoutSuffix(String version) {
        return SUFFIX.matcher(version).replaceFirst("");
    }

    /** Runs of other characters and runs of digits take turns. */
    private static int compareRuns(String left, String right) {
        int l = 0;
        int r = 0;
        while (l < left.length() || r < right.length()) {
            for (; isText(left, l) || isText(right, r); l++, r++) {
                int difference = weight(left, l) - weight(right, r);
                if (difference != 0) {
                    return difference;
                }
            }
            int leftEnd = endOfNumber(left, l);
            int rightEnd = endOfNumber(right, r);
            int difference = new BigInteger("0" + left.substring(l, leftEnd))
                    .compareTo(new BigInteger("0" + right.substring(r, rightEnd)));
            if (difference != 0) {
                return difference;
            }
            l = leftEnd;
            r = rightEnd;
        }
        return 0;
    }

    private static int endOfNumber(String text, int start) {
        int end = start;
        while (end < text.length() && !isText(text, end)) {
            end++;
        }
        return end;
    }

    private static boolean isText(String text, int at) {
        return at < text.length() && (text.charAt(at) < '0' || text.charAt(at) > '9');
    }

    /** A tilde comes first, then the end, digits, letters and all else. */
    private static int weight(String text, int at) {
        if (at >= text.length()) {
            return -1;
        }
        char c = text.charAt(at);
        if (c == '~') {
            return -2;
        }
        if (!isText(text, at)) {
            return 0;
        }
        return Character.isLetter(c) ? c : c + 256;
    }
}
