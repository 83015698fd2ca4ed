package dev.sluice.fuzz;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Gives a parser damaged samples and noise. The properties sluice.fuzz.seed and sluice.fuzz.times choose other input,
 * and that many times as much.
 *
 * @param words of the parser's language, to put among those of the samples
 * @param longest the most characters that can reach the parser
 */
public record Fuzz(List<String> samples, List<String> words, int longest, Duration patience) {
    private static final Pattern REPETITION = Pattern.compile("(?s)(.{1,80}?)\\1{20,}+");
    private static final int MAX_SHOWN = 3_000;

    public interface Parser {
        /** Whether the input gave a value, and not the parser's own error. Whatever it throws is a fault. */
        boolean accepts(String input) throws Exception;
    }

    public interface Reading {
        void read(String input) throws Exception;
    }

    private record Crash(String input, Throwable cause) {}

    public static Fuzz of(String... samples) {
        return of(List.of(samples));
    }

    public static Fuzz of(List<String> samples) {
        return new Fuzz(samples, List.of(), 100_000, Duration.ofSeconds(30));
    }

    public Fuzz with(String... words) {
        return new Fuzz(samples, List.of(words), longest, patience);
    }

    public Fuzz upTo(int characters) {
        return new Fuzz(samples, words, characters, patience);
    }

    /** For a parser that refuses by throwing. Only that very class counts, since its subclasses are others' errors. */
    public void check(int tries, Class<? extends Exception> refusal, Reading reading) {
        check(tries, input -> {
            try {
                reading.read(input);
                return true;
            } catch (Exception e) {
                if (e.getClass() != refusal || e.getMessage() == null) {
                    throw e;
                }
                return false;
            }
        });
    }

    /** Fails with the shortest input for each kind of crash, at a hang, or if the inputs all fared alike. */
    public void check(int tries, Parser parser) {
        long seed = Long.getLong("sluice.fuzz.seed", 1);
        int count = tries * Integer.getInteger("sluice.fuzz.times", 1);
        Mutator mutator = new Mutator(samples, words, longest, seed);
        Map<String, Crash> crashes = new LinkedHashMap<>();
        ExecutorService worker = Executors.newSingleThreadExecutor(Fuzz::daemon);
        int accepted = 0;
        long slowest = 0;
        String slowestInput = "";
        try {
            for (int done = 0; done < count; done++) {
                String input = mutator.next();
                long start = System.nanoTime();
                Future<Boolean> answer = worker.submit(() -> parser.accepts(input));
                try {
                    accepted += answer.get(patience.toMillis(), TimeUnit.MILLISECONDS) ? 1 : 0;
                } catch (ExecutionException e) {
                    Throwable cause = Optional.ofNullable(e.getCause()).orElse(e);
                    crashes.merge(kind(cause), new Crash(input, cause), Fuzz::shorter);
                } catch (TimeoutException | InterruptedException e) {
                    crashes.put("no answer", new Crash(input, e));
                    break;
                }
                long took = System.nanoTime() - start;
                if (took > slowest) {
                    slowest = took;
                    slowestInput = input;
                }
            }
        } finally {
            worker.shutdownNow();
        }
        if (!crashes.isEmpty()) {
            throw failure(seed, crashes);
        }
        if (accepted == 0 || accepted == count) {
            throw new AssertionError(accepted + " of " + count + " inputs were accepted, which shows too little");
        }
        if (count > tries) {
            System.out.printf(
                    "%s: %d inputs, %d accepted; the slowest took %d ms: %s%n",
                    caller(), count, accepted, slowest / 1_000_000, shown(slowestInput));
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "fuzz");
        thread.setDaemon(true);
        return thread;
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !frame.getClassName().equals(Fuzz.class.getName()))
                        .map(StackWalker.StackFrame::getMethodName)
                        .findFirst())
                .orElseThrow();
    }

    private static String kind(Throwable cause) {
        return cause.getClass().getName()
                + Arrays.stream(cause.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("dev.sluice."))
                        .findFirst()
                        .map(frame -> " at " + frame)
                        .orElse("");
    }

    private static Crash shorter(Crash one, Crash other) {
        return other.input().length() < one.input().length() ? other : one;
    }

    private static AssertionError failure(long seed, Map<String, Crash> crashes) {
        AssertionError failure = new AssertionError(crashes.entrySet().stream()
                .map(crash -> crash.getKey() + " for: " + shown(crash.getValue().input()))
                .collect(Collectors.joining("\n", "with seed " + seed + ":\n", "")));
        crashes.values().forEach(crash -> failure.addSuppressed(crash.cause()));
        return failure;
    }

    /** On one line, with long repetitions counted. */
    private static String shown(String input) {
        String folded = REPETITION
                .matcher(input)
                .replaceAll(run -> Matcher.quoteReplacement("«" + run.group(1) + "»×"
                        + (run.end() - run.start()) / run.group(1).length()));
        return folded.chars()
                .limit(MAX_SHOWN)
                .mapToObj(c -> c == '\n' ? "\\n" : c < ' ' || c > 0xff ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }
}
