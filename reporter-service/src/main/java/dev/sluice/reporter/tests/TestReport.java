package dev.sluice.reporter.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.api.TestCase;
import dev.sluice.api.TestList;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Json;
import dev.sluice.service.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What is kept of an attempt's tests.
 *
 * @param notable the first failed cases and the first flaky ones
 * @param passedKeys sorted; without a case that the report also calls failed or flaky
 */
@SuppressWarnings("ArrayRecordComponent") // A million boxed keys would take four times the memory.
record TestReport(TestList.Counts counts, List<Notable> notable, long[] passedKeys) {
    /** Of failed cases, and of flaky ones too. */
    static final int MAX_NOTABLE = 1_000;

    static final int MAX_LINE_BYTES = 64 * 1024;
    private static final int MAX_PATH = 1_000;

    /** @param key stands for its suite and name */
    record Notable(long key, TestCase test) {}

    /** Throws a {@link Refusal} that names the line. */
    static TestReport read(AttemptId attempt, InputStream lines) throws IOException {
        Tally tally = new Tally();
        byte[] buffer = new byte[MAX_LINE_BYTES + 1];
        int length = 0;
        while (true) {
            int end = length + lines.readNBytes(buffer, length, buffer.length - length);
            int start = 0;
            for (int i = length; i < end; i++) {
                if (buffer[i] == '\n') {
                    tally.add(Arrays.copyOfRange(buffer, start, i));
                    start = i + 1;
                }
            }
            if (end < buffer.length) {
                if (start < end) {
                    tally.add(Arrays.copyOfRange(buffer, start, end));
                }
                return tally.report(attempt);
            }
            if (start == 0) {
                throw Refusal.badRequest("Line " + (tally.lines + 1) + " is longer than 64 KiB.");
            }
            length = end - start;
            System.arraycopy(buffer, start, buffer, 0, length);
        }
    }

    private static final class Tally {
        private final MessageDigest digest = sha256();
        private final List<Notable> notable = new ArrayList<>();
        private final LongStream.Builder passedKeys = LongStream.builder();
        private final LongStream.Builder troubledKeys = LongStream.builder();
        private int lines;
        private int passed;
        private int failed;
        private int skipped;
        private int flaky;

        void add(byte[] line) {
            if (++lines > TestCase.MAX_CASES) {
                throw Refusal.unprocessable("An attempt may have at most " + TestCase.MAX_CASES + " test cases.");
            }
            TestCase test;
            try {
                test = Json.read(line, TestCase.class);
            } catch (IllegalArgumentException e) {
                throw Refusal.badRequest("Line " + lines + " is no test case: " + e.getMessage());
            }
            switch (test.outcome()) {
                case PASSED -> {
                    passed++;
                    passedKeys.add(keyOf(test));
                }
                case SKIPPED -> skipped++;
                case FAILED -> note(test, ++failed);
                case FLAKY -> note(test, ++flaky);
            }
        }

        private void note(TestCase test, int count) {
            long key = keyOf(test);
            troubledKeys.add(key);
            if (count <= MAX_NOTABLE) {
                notable.add(new Notable(key, bounded(test)));
            }
        }

        private long keyOf(TestCase test) {
            return ByteBuffer.wrap(digest.digest((test.suite() + '\0' + test.name()).getBytes(UTF_8)))
                    .getLong();
        }

        TestReport report(AttemptId attempt) {
            long[] troubled = troubledKeys.build().sorted().toArray();
            long[] keys = passedKeys.build().toArray();
            Arrays.sort(keys);
            int kept = 0;
            for (long key : keys) {
                if ((kept == 0 || keys[kept - 1] != key) && Arrays.binarySearch(troubled, key) < 0) {
                    keys[kept++] = key;
                }
            }
            return new TestReport(
                    new TestList.Counts(attempt, passed, failed, skipped, flaky), notable, Arrays.copyOf(keys, kept));
        }
    }

    private static TestCase bounded(TestCase test) {
        Double seconds = test.seconds();
        Integer line = test.line();
        String message = test.message();
        String details = test.details();
        String file = test.file();
        return new TestCase(
                cut(test.suite(), TestCase.MAX_NAME),
                cut(test.name(), TestCase.MAX_NAME),
                test.outcome(),
                seconds != null && Double.isFinite(seconds) && seconds >= 0 ? seconds : null,
                message == null ? null : cut(message, TestCase.MAX_MESSAGE),
                details == null ? null : cut(details, TestCase.MAX_DETAILS),
                file != null && file.length() <= MAX_PATH ? file : null,
                line != null && line > 0 ? line : null);
    }

    private static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
