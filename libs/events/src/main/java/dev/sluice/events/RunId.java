package dev.sluice.events;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.SecureRandom;
import java.util.regex.Pattern;

/** Safe in a path, a URL and a Slurm job name. */
public record RunId(@JsonValue String value) {
    private static final Pattern SHAPE = Pattern.compile("[0-9a-z]{12}");
    private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
    private static final SecureRandom RANDOM = new SecureRandom();

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public RunId {
        if (!SHAPE.matcher(value).matches()) {
            throw new IllegalArgumentException("a run's id is 12 lower-case letters and digits");
        }
    }

    public static RunId random() {
        StringBuilder id = new StringBuilder();
        RANDOM.ints(12, 0, DIGITS.length()).forEach(digit -> id.append(DIGITS.charAt(digit)));
        return new RunId(id.toString());
    }

    @Override
    public String toString() {
        return value;
    }
}
