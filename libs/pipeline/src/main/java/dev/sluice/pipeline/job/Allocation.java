package dev.sluice.pipeline.job;

import dev.sluice.pipeline.expression.Bindings;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Value;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a job asks of a cluster. */
public record Allocation(
        List<Setting<String>> runsOn,
        Map<SbatchOption, Setting<String>> options,
        Optional<Setting<Duration>> slurmTime,
        Setting<Duration> timeout) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);
    private static final int MAX_CLUSTERS = 20;

    static Allocation read(Fields job, Scope scope) {
        Value runsOn = job.get("runs-on");
        List<Setting<String>> clusters = runsOn.items().stream()
                .map(item -> scope.setting(item, Variables::value))
                .toList();
        if (clusters.size() > MAX_CLUSTERS) {
            runsOn.fault("more than the limit of " + MAX_CLUSTERS + " names");
        }
        return read(job, scope, clusters);
    }

    public static Allocation read(Fields job, Scope scope, List<Setting<String>> clusters) {
        Map<SbatchOption, Setting<String>> options = new EnumMap<>(SbatchOption.class);
        Optional<Setting<Duration>> time = job.get("slurm").object(slurm -> {
            SbatchOption.RESERVED.forEach(name -> slurm.refuse(name, SbatchOption.WHY_RESERVED));
            for (SbatchOption option : SbatchOption.values()) {
                if (slurm.has(option.longName())) {
                    options.put(option, scope.setting(slurm.get(option.longName()), option::checked));
                }
            }
            return scope.setting(slurm.get("time"), Times::parse);
        });
        return new Allocation(clusters, options, time, scope.setting(job.get("timeout"), Times::parse));
    }

    /** Clusters' names or labels, in order of preference; none for any. */
    public List<String> clusters(Bindings bindings) {
        return runsOn.stream().flatMap(name -> name.in(bindings).stream()).toList();
    }

    public SlurmOptions slurm(Bindings bindings, Optional<BatchScript> script) {
        Map<SbatchOption, String> values = new EnumMap<>(SbatchOption.class);
        // An override that nobody filled in must not take back a cluster's partition or reservation.
        options.forEach((option, value) -> value.in(bindings)
                .or(() -> value.isConstant() ? Optional.of("") : Optional.empty())
                .ifPresent(text -> values.put(option, text)));
        return new SlurmOptions(values)
                .over(script.map(file -> file.directives().options()).orElse(SlurmOptions.NONE));
    }

    public Duration timeLimit(Bindings bindings, Optional<BatchScript> script) {
        return slurmTime
                .flatMap(time -> time.in(bindings))
                .or(() -> timeout.in(bindings))
                .or(() -> script.flatMap(file -> file.directives().time()))
                .orElse(DEFAULT_TIMEOUT);
    }
}
