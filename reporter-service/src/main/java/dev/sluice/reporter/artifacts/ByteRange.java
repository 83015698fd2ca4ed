package dev.sluice.reporter.artifacts;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A part of a file, as HTTP's Range asks for one. With no length, it cannot be satisfied. */
record ByteRange(long from, long length) {
    private static final Pattern SINGLE = Pattern.compile("(?i)bytes=\\s*(?:(\\d{1,40})-(\\d{0,40})|-(\\d{1,40}))\\s*");

    /** Empty for what HTTP lets a server ignore: several ranges, another unit, or nonsense. */
    static Optional<ByteRange> parse(String header, long size) {
        Matcher range = SINGLE.matcher(header);
        if (!range.matches()) {
            return Optional.empty();
        }
        if (range.group(3) != null) {
            long length = Math.min(size, number(range.group(3)));
            return Optional.of(new ByteRange(size - length, length));
        }
        long first = number(range.group(1));
        long last = range.group(2).isEmpty() ? Long.MAX_VALUE : number(range.group(2));
        return last < first
                ? Optional.empty()
                : Optional.of(new ByteRange(first, Math.max(0, Math.min(last, size - 1) - first + 1)));
    }

    private static long number(String digits) {
        return new BigInteger(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    }
}
