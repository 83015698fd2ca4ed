package dev.sluice.slurm;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The allow-list: the sbatch options that a pipeline or an operator may set. The time limit travels apart. */
public enum SbatchOption {
    ACCOUNT(OptionShape.WORD),
    CONSTRAINT(OptionShape.EXPRESSION),
    CONTIGUOUS(OptionShape.FLAG),
    CORES_PER_SOCKET(OptionShape.COUNT),
    CPUS_PER_GPU(OptionShape.COUNT),
    CPUS_PER_TASK(OptionShape.COUNT),
    DISTRIBUTION(OptionShape.EXPRESSION),
    EXCLUDE(OptionShape.EXPRESSION),
    EXCLUSIVE(OptionShape.FLAG_OR_WORD),
    GPU_BIND(OptionShape.EXPRESSION),
    GPU_FREQ(OptionShape.EXPRESSION),
    GPUS(OptionShape.EXPRESSION),
    GPUS_PER_NODE(OptionShape.EXPRESSION),
    GPUS_PER_SOCKET(OptionShape.EXPRESSION),
    GPUS_PER_TASK(OptionShape.EXPRESSION),
    GRES(OptionShape.EXPRESSION),
    GRES_FLAGS(OptionShape.WORDS),
    HINT(OptionShape.WORD),
    LICENSES(OptionShape.EXPRESSION),
    MEM(OptionShape.SIZE),
    MEM_BIND(OptionShape.EXPRESSION),
    MEM_PER_CPU(OptionShape.SIZE),
    MEM_PER_GPU(OptionShape.SIZE),
    MINCPUS(OptionShape.COUNT),
    NETWORK(OptionShape.EXPRESSION),
    NODELIST(OptionShape.EXPRESSION),
    NODES(OptionShape.RANGE),
    NTASKS(OptionShape.COUNT),
    NTASKS_PER_CORE(OptionShape.COUNT),
    NTASKS_PER_GPU(OptionShape.COUNT),
    NTASKS_PER_NODE(OptionShape.COUNT),
    NTASKS_PER_SOCKET(OptionShape.COUNT),
    OVERCOMMIT(OptionShape.FLAG),
    OVERSUBSCRIBE(OptionShape.FLAG),
    PARTITION(OptionShape.WORDS),
    PREFER(OptionShape.EXPRESSION),
    PROPAGATE(OptionShape.WORDS),
    QOS(OptionShape.WORD),
    RESERVATION(OptionShape.WORDS),
    SOCKETS_PER_NODE(OptionShape.COUNT),
    SPREAD_JOB(OptionShape.FLAG),
    SWITCHES(OptionShape.EXPRESSION),
    THREADS_PER_CORE(OptionShape.COUNT),
    TMP(OptionShape.SIZE),
    WCKEY(OptionShape.WORD);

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

    private final OptionShape shape;

    SbatchOption(OptionShape shape) {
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
        return shape.checked("slurm." + longName(), value);
    }

    boolean isFlag() {
        return shape.isFlag();
    }

    Optional<String> argument(String value) {
        return shape.argument(longName(), value);
    }
}
