package dev.sluice.slurm;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Checked sbatch options. An empty value is kept until the end, so that a job can take back a cluster's default. */
public record SlurmOptions(@JsonValue Map<SbatchOption, String> values) {
    /** sbatch takes only one of these. */
    private static final Set<SbatchOption> MEMORY =
            Set.of(SbatchOption.MEM, SbatchOption.MEM_PER_CPU, SbatchOption.MEM_PER_GPU);

    public static final SlurmOptions NONE = new SlurmOptions(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public SlurmOptions {
        values.forEach(SbatchOption::checked);
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    public Optional<String> get(SbatchOption option) {
        return Optional.ofNullable(values.get(option)).filter(value -> !value.isEmpty());
    }

    /** These options in place of the defaults, except that excluded nodes add up. */
    public SlurmOptions over(SlurmOptions defaults) {
        Map<SbatchOption, String> merged = new TreeMap<>(defaults.values);
        if (MEMORY.stream().anyMatch(option -> get(option).isPresent())) {
            merged.keySet().removeAll(MEMORY);
        }
        merged.putAll(values);
        defaults.get(SbatchOption.EXCLUDE)
                .ifPresent(theirs -> merged.put(
                        SbatchOption.EXCLUDE,
                        get(SbatchOption.EXCLUDE)
                                .map(ours -> theirs + "," + ours)
                                .orElse(theirs)));
        return new SlurmOptions(merged);
    }

    public List<String> arguments() {
        return values.entrySet().stream()
                .flatMap(entry -> entry.getKey().argument(entry.getValue()).stream())
                .toList();
    }
}
