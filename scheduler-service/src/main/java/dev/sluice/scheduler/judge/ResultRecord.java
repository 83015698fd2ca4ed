package dev.sluice.scheduler.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the job script wrote when it was done: a line {@code step INDEX STATUS [FAULT]} for each step that ran; {@code
 * signal NAME} if it got one or was told to stop; {@code matched}, {@code outputs} and {@code summary}, each with
 * Base64, if it has them; a line of {@link Trouble} and one of {@link Reports}; and {@code end}.
 *
 * @param matched the retry text that the log of a failure holds
 */
public record ResultRecord(
        List<StepEnd> steps,
        Optional<String> signal,
        Optional<String> matched,
        Map<String, String> outputs,
        Optional<String> summary,
        Optional<Trouble> trouble,
        Optional<Reports> reports) {
    private static final Pattern STEP = Pattern.compile("step (\\d{1,5}) (\\d{1,3})(?: ([a-z-]{1,20}))?");
    private static final Pattern SIGNAL = Pattern.compile("signal ([A-Z0-9]{1,10})");
    /** Room for the 64 KiB that the job script takes, and a separator for each step. */
    private static final Pattern ATTACHMENT = Pattern.compile("(matched|outputs|summary) ([A-Za-z0-9+/=]{0,100000})");

    private static final String END = "end\n";

    /** Anything but a whole record is no record. */
    public static Optional<ResultRecord> parse(String text) {
        if (!text.equals(END) && !text.endsWith("\n" + END)) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    read(text.substring(0, text.length() - END.length()).lines().toList()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static ResultRecord read(List<String> lines) {
        List<StepEnd> steps = new ArrayList<>();
        Optional<String> signal = Optional.empty();
        Optional<Trouble> trouble = Optional.empty();
        Optional<Reports> reports = Optional.empty();
        Map<String, String> attached = new HashMap<>();
        for (String line : lines) {
            Matcher step = STEP.matcher(line);
            Matcher signalled = SIGNAL.matcher(line);
            Matcher attachment = ATTACHMENT.matcher(line);
            if (step.matches()
                    && (steps.isEmpty()
                            || Integer.parseInt(step.group(1))
                                    > steps.get(steps.size() - 1).index())) {
                steps.add(new StepEnd(
                        Integer.parseInt(step.group(1)),
                        Integer.parseInt(step.group(2)),
                        Optional.ofNullable(step.group(3)).map(ResultRecord::fault)));
            } else if (signalled.matches()) {
                signal = Optional.of(signalled.group(1));
            } else if (attachment.matches()) {
                attached.put(attachment.group(1), new String(Base64.getDecoder().decode(attachment.group(2)), UTF_8));
            } else if (line.startsWith(Reports.WORD)) {
                reports = Optional.of(Reports.parse(line));
            } else {
                trouble = Optional.of(Trouble.parse(line));
            }
        }
        return new ResultRecord(
                List.copyOf(steps),
                signal,
                Optional.ofNullable(attached.get("matched")).map(ResultRecord::withoutNul),
                outputs(attached.getOrDefault("outputs", "")),
                Optional.ofNullable(attached.get("summary")).map(ResultRecord::withoutNul),
                trouble,
                reports);
    }

    private static StepEnd.Fault fault(String word) {
        return Arrays.stream(StepEnd.Fault.values())
                .filter(fault -> fault.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("not a fault"));
    }

    /** Each NAME=VALUE ends in a NUL. The last of a name wins. */
    private static Map<String, String> outputs(String pairs) {
        Map<String, String> outputs = new LinkedHashMap<>();
        for (String pair : pairs.split("\0", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                outputs.put(pair.substring(0, equals), pair.substring(equals + 1));
            }
        }
        return outputs;
    }

    /** PostgreSQL stores none. */
    private static String withoutNul(String text) {
        return text.replace('\0', '?');
    }

    /** Then writing the record was the job's last act, and nobody needs to ask whether the job is gone. */
    public boolean endedByItself() {
        return signal.isEmpty();
    }

    /** With the change applied to all text that the job chose. */
    public ResultRecord withText(UnaryOperator<String> change) {
        Map<String, String> changed = new LinkedHashMap<>();
        outputs.forEach((name, value) -> changed.put(change.apply(name), change.apply(value)));
        return new ResultRecord(steps, signal, matched.map(change), changed, summary.map(change), trouble, reports);
    }

    /** Zero if the job kept no archive of test reports. */
    public long reportBytes() {
        return reports.map(Reports::bytes).orElse(0L);
    }
}
