package dev.sluice.scheduler.backend;

import static dev.sluice.slurm.SbatchOption.ACCOUNT;
import static dev.sluice.slurm.SbatchOption.PARTITION;

import dev.sluice.events.AttemptSpec;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.slurm.SlurmTime;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the settings behind Slurm's words, which name none. */
record Blame(SlurmOptions clusterDefaults) {
    private static final String TIME = "time";
    /** Follows every breach of a limit, whichever it is. */
    private static final Pattern BOILERPLATE = Pattern.compile("Job violates accounting/QOS policy.*");

    /** The first that fits is taken. */
    private static final List<Clue> CLUES = List.of(
            new Clue("invalid partition", PARTITION.longName()),
            new Clue("time ?limit|WallDuration", TIME),
            new Clue("Invalid account|AccountNotAllowed", ACCOUNT.longName() + "|" + PARTITION.longName()),
            new Clue("Invalid qos|QOSNotAllowed", "qos"),
            new Clue("reservation", "reservation"),
            new Clue("wckey", "wckey"),
            new Clue("license", "licenses"),
            new Clue("feature", "constraint|prefer"),
            new Clue("node name|nodes not in this partition", "nodelist|exclude"),
            new Clue("gres", "gres|gpus.*"),
            new Clue("memory|MaxMem", "mem|mem-per-.*"),
            new Clue("cpu|processors", "cpus-.*|mincpus|ntasks.*"),
            new Clue("node count|(Max|Min|Partition)Node|PartitionM..Nodes", "nodes"),
            new Clue(
                    "configuration|PartitionConfig|BadConstraints",
                    "nodes|nodelist|exclude|constraint|gres|gpus.*|cpus-.*|mincpus|ntasks.*|mem|mem-per-.*|tmp|partition"),
            new Clue("partition", PARTITION.longName()));

    /** @param options the long names of the options that can be at fault */
    private record Clue(Pattern words, Pattern options) {
        Clue(String words, String options) {
            this(Pattern.compile(words, Pattern.CASE_INSENSITIVE), Pattern.compile(options));
        }
    }

    /** Whether the words are about what the job asks for, and not about how it was submitted. */
    static boolean isAboutResources(String words) {
        return clue(words).isPresent();
    }

    /** The words, and then where to look. */
    String explain(String words, AttemptSpec spec) {
        return words + "; check "
                + clue(words)
                        .map(clue -> settings(clue, spec))
                        .filter(settings -> !settings.isEmpty())
                        .orElse("the job's slurm options, and clusters." + spec.cluster() + ".slurm in sluice.yml");
    }

    private static Optional<Clue> clue(String words) {
        String telling = BOILERPLATE.matcher(words).replaceAll("");
        return CLUES.stream()
                .filter(clue -> clue.words().matcher(telling).find())
                .findFirst();
    }

    private String settings(Clue clue, AttemptSpec spec) {
        if (clue.options().pattern().equals(TIME)) {
            return "the job's slurm.time (" + SlurmTime.format(spec.work().timeLimit()) + ")";
        }
        return spec.slurm().values().entrySet().stream()
                .filter(option -> !option.getValue().isEmpty()
                        && clue.options().matcher(option.getKey().longName()).matches())
                .map(option -> setting(option.getKey(), option.getValue(), spec.cluster()))
                .collect(Collectors.joining(", "));
    }

    private String setting(SbatchOption option, String value, String cluster) {
        String key = "slurm." + option.longName() + " (" + value + ")";
        return clusterDefaults.get(option).equals(Optional.of(value))
                ? "clusters." + cluster + "." + key + " in sluice.yml"
                : "the job's " + key;
    }
}
