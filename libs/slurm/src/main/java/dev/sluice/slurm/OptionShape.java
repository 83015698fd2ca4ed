package dev.sluice.slurm;

import java.util.Optional;
import java.util.regex.Pattern;

/** The values that an option takes. None admits a slash, since sbatch reads a node list that has one as a file's name. */
enum OptionShape {
    FLAG("(?i)true|false", "true or false"),
    FLAG_OR_WORD("(?i:true|false)|user|mcs|topo", "true, false, user, mcs or topo"),
    COUNT("[1-9]\\d{0,6}", "a whole number from 1"),
    RANGE("[1-9]\\d{0,6}(-[1-9]\\d{0,6})?", "a whole number from 1, or a range such as 2-4"),
    SWITCH("(?i)true|false|0|1", "true or false"),
    NUMBER("\\d{1,7}", "a whole number"),
    SIZE("(?i)\\d{1,12}([KMGT]B?)?", "a size such as 64G"),
    WORD("[\\w.+-]{1,200}", "one name"),
    WORDS("[\\w.+,-]{1,1000}", "names with commas between them"),
    EXPRESSION("[\\w.+,:=*&|@()\\[\\]-]{1,8000}", "a Slurm value without spaces, quotes or slashes");

    private final Pattern pattern;
    private final String description;

    OptionShape(String pattern, String description) {
        this.pattern = Pattern.compile(pattern);
        this.description = description;
    }

    String checked(String option, String value) {
        if (!value.isEmpty() && !pattern.matcher(value).matches()) {
            throw new IllegalArgumentException(option + " must be " + description + ", not '"
                    + value.substring(0, Math.min(value.length(), 80)).replaceAll("\\p{Cntrl}", " ") + "'");
        }
        return value;
    }

    Optional<String> argument(String option, String value) {
        if (this == SWITCH && !value.isEmpty()) {
            // Off must be said aloud, since the cluster's default may be on.
            return Optional.of("--" + option + (value.equals("1") || value.equalsIgnoreCase("true") ? "=1" : "=0"));
        }
        boolean flag = isFlag();
        if (value.isEmpty() || (flag && value.equalsIgnoreCase("false"))) {
            return Optional.empty();
        }
        return Optional.of("--" + option + (flag && value.equalsIgnoreCase("true") ? "" : "=" + value));
    }

    boolean isFlag() {
        return this == FLAG || this == FLAG_OR_WORD;
    }
}
