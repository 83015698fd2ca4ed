package dev.sluice.slurm;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The allow-list: the sbatch options that a pipeline or an operator may set. The time limit travels apart. */
public enum SbatchOption {
    ACCOUNT(Shape.WORD),
    CONSTRAINT(Shape.EXPRESSION),
    CONTIGUOUS(Shape.FLAG),
    CORES_PER_SOCKET(Shape.COUNT),
    CPUS_PER_GPU(Shape.COUNT),
    CPUS_PER_TASK(Shape.COUNT),
    DISTRIBUTION(Shape.EXPRESSION),
    EXCLUDE(Shape.EXPRESSION),
    EXCLUSIVE(Shape.FLAG_OR_WORD),
    GPU_BIND(Shape.EXPRESSION),
    GPU_FREQ(Shape.EXPRESSION),
    GPUS(Shape.EXPRESSION),
    GPUS_PER_NODE(Shape.EXPRESSION),
    GPUS_PER_SOCKET(Shape.EXPRESSION),
    GPUS_PER_TASK(Shape.EXPRESSION),
    GRES(Shape.EXPRESSION),
    GRES_FLAGS(Shape.WORDS),
    HINT(Shape.WORD),
    LICENSES(Shape.EXPRESSION),
    MEM(Shape.SIZE),
    MEM_BIND(Shape.EXPRESSION),
    MEM_PER_CPU(Shape.SIZE),
    MEM_PER_GPU(Shape.SIZE),
    MINCPUS(Shape.COUNT),
    NETWORK(Shape.EXPRESSION),
    NODELIST(Shape.EXPRESSION),
    NODES(Shape.RANGE),
    NTASKS(Shape.COUNT),
    NTASKS_PER_CORE(Shape.COUNT),
    NTASKS_PER_GPU(Shape.COUNT),
    NTASKS_PER_NODE(Shape.COUNT),
    NTASKS_PER_SOCKET(Shape.COUNT),
    OVERCOMMIT(Shape.FLAG),
    OVERSUBSCRIBE(Shape.FLAG),
    PARTITION(Shape.WORDS),
    PREFER(Shape.EXPRESSION),
    PROPAGATE(Shape.WORDS),
    QOS(Shape.WORD),
    RESERVATION(Shape.WORDS),
    SOCKETS_PER_NODE(Shape.COUNT),
    SPREAD_JOB(Shape.FLAG),
    SWITCHES(Shape.EXPRESSION),
    THREADS_PER_CORE(Shape.COUNT),
    TMP(Shape.SIZE),
    WCKEY(Shape.WORD);

    /** Options that Sluice sets itself, or that would change whose job it is. */
    public static final Set<String> RESERVED = Set.of(
            "array",
            "chdir",
            "clusters",
            "dependency",
            "error",
            "export",
            "export-file",
            "get-user-env",
            "gid",
            "input",
            "job-name",
            "no-requeue",
            "open-mode",
            "output",
            "parsable",
            "quiet",
            "requeue",
            "signal",
            "test-only",
            "uid",
            "wait",
            "wrap");

    public static final String WHY_RESERVED = "cannot be set: Sluice sets it, or it would change whose job this is";

    private final Shape shape;

    SbatchOption(Shape shape) {
        this.shape = shape;
    }

    public static Optional<SbatchOption> named(String longName) {
        return Arrays.stream(values())
                .filter(option -> option.longName().equals(longName))
                .findFirst();
    }

    @JsonValue
    public String longName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the value, or throws if this option does not take it. Empty always passes: it leaves the option out. */
    public String checked(String value) {
        if (!value.isEmpty() && !shape.accepts(value)) {
            throw new IllegalArgumentException(
                    "slurm." + longName() + " must be " + shape.description + ", not '" + value + "'");
        }
        return value;
    }

    Optional<String> argument(String value) {
        boolean flag = shape == Shape.FLAG || shape == Shape.FLAG_OR_WORD;
        if (value.isEmpty() || (flag && value.equalsIgnoreCase("false"))) {
            return Optional.empty();
        }
        return Optional.of("--" + longName() + (flag && value.equalsIgnoreCase("true") ? "" : "=" + value));
    }

    /** None admits a slash, since sbatch reads a node list that has one as a file's name. */
    private enum Shape {
        FLAG("(?i)true|false", "true or false"),
        FLAG_OR_WORD("(?i:true|false)|user|mcs|topo", "true, false, user, mcs or topo"),
        COUNT("[1-9]\\d{0,6}", "a whole number from 1"),
        RANGE("[1-9]\\d{0,6}(-[1-9]\\d{0,6})?", "a whole number from 1, or a range such as 2-4"),
        SIZE("(?i)\\d{1,12}([KMGT]B?)?", "a size such as 64G"),
        WORD("[\\w.+-]{1,200}", "one name"),
        WORDS("[\\w.+,-]{1,1000}", "names with commas between them"),
        EXPRESSION("[\\w.+,:=*&|@()\\[\\]-]{1,8000}", "a Slurm value without spaces, quotes or slashes");

        private final Pattern pattern;
        private final String description;

        Shape(String pattern, String description) {
            this.pattern = Pattern.compile(pattern);
            this.description = description;
        }

        boolean accepts(String value) {
            return pattern.matcher(value).matches();
        }
    }
}
