package dev.sluice.slurm;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The allow-list: the srun options that a step may set. All of them only divide up the cell's own allocation. */
public enum SrunOption {
    ACCEL_BIND(OptionShape.WORD),
    CPU_BIND(OptionShape.EXPRESSION),
    CPUS_PER_GPU(OptionShape.COUNT),
    CPUS_PER_TASK(OptionShape.COUNT),
    DISTRIBUTION(OptionShape.EXPRESSION),
    EXACT(OptionShape.FLAG),
    EXCLUDE(OptionShape.EXPRESSION),
    EXCLUSIVE(OptionShape.FLAG),
    GPU_BIND(OptionShape.EXPRESSION),
    GPU_FREQ(OptionShape.EXPRESSION),
    GPUS(OptionShape.EXPRESSION),
    GPUS_PER_NODE(OptionShape.EXPRESSION),
    GPUS_PER_SOCKET(OptionShape.EXPRESSION),
    GPUS_PER_TASK(OptionShape.EXPRESSION),
    GRES(OptionShape.EXPRESSION),
    GRES_FLAGS(OptionShape.WORDS),
    HINT(OptionShape.WORD),
    KILL_ON_BAD_EXIT(OptionShape.SWITCH),
    LABEL(OptionShape.FLAG),
    MEM(OptionShape.SIZE),
    MEM_BIND(OptionShape.EXPRESSION),
    MEM_PER_CPU(OptionShape.SIZE),
    MEM_PER_GPU(OptionShape.SIZE),
    MPI(OptionShape.WORD),
    NETWORK(OptionShape.EXPRESSION),
    NODELIST(OptionShape.EXPRESSION),
    NODES(OptionShape.RANGE),
    NTASKS(OptionShape.COUNT),
    NTASKS_PER_CORE(OptionShape.COUNT),
    NTASKS_PER_GPU(OptionShape.COUNT),
    NTASKS_PER_NODE(OptionShape.COUNT),
    NTASKS_PER_SOCKET(OptionShape.COUNT),
    OVERCOMMIT(OptionShape.FLAG),
    OVERLAP(OptionShape.FLAG),
    PROPAGATE(OptionShape.WORDS),
    RELATIVE(OptionShape.NUMBER),
    THREADS_PER_CORE(OptionShape.COUNT),
    UNBUFFERED(OptionShape.FLAG),
    WAIT(OptionShape.NUMBER);

    /** Options that Sluice sets itself, or that would reach outside the allocation. */
    public static final Set<String> RESERVED = Set.of(
            "chdir",
            "clusters",
            "epilog",
            "error",
            "export",
            "gid",
            "input",
            "job-name",
            "jobid",
            "multi-prog",
            "no-allocate",
            "output",
            "prolog",
            "pty",
            "task-epilog",
            "task-prolog",
            "test-only",
            "uid");

    public static final String WHY_RESERVED = "cannot be set: Sluice sets it, or it would reach outside the step";

    private final OptionShape shape;

    SrunOption(OptionShape shape) {
        this.shape = shape;
    }

    public String longName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** None for an empty value, or a flag that is false. Throws if this option does not take the value. */
    public Optional<String> argument(String value) {
        return shape.argument(longName(), shape.checked("srun." + longName(), value));
    }
}
