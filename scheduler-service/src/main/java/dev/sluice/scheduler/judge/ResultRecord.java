package dev.sluice.scheduler.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the job script wrote when it was done: a line {@code step INDEX STATUS} for each step that ran, {@code signal
 * NAME} if it got one, and {@code end}.
 *
 * @param statuses the steps' exit statuses, in order
 */
public record ResultRecord(List<Integer> statuses, Optional<String> signal) {
    private static final Pattern STEP = Pattern.compile("step (\\d{1,5}) (\\d{1,3})");
    private static final Pattern SIGNAL = Pattern.compile("signal ([A-Z0-9]{1,10})");
    private static final String END = "end\n";

    /** Anything but a whole record is no record. */
    public static Optional<ResultRecord> parse(String text) {
        if (!text.equals(END) && !text.endsWith("\n" + END)) {
            return Optional.empty();
        }
        List<Integer> statuses = new ArrayList<>();
        Optional<String> signal = Optional.empty();
        for (String line :
                text.substring(0, text.length() - END.length()).lines().toList()) {
            Matcher step = STEP.matcher(line);
            Matcher signalled = SIGNAL.matcher(line);
            if (step.matches() && Integer.parseInt(step.group(1)) == statuses.size()) {
                statuses.add(Integer.parseInt(step.group(2)));
            } else if (signalled.matches()) {
                signal = Optional.of(signalled.group(1));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new ResultRecord(List.copyOf(statuses), signal));
    }

    /** Then writing the record was the job's last act, and nobody needs to ask whether the job is gone. */
    public boolean endedByItself() {
        return signal.isEmpty();
    }
}
