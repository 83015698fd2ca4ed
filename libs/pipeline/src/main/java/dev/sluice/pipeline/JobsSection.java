package dev.sluice.pipeline;

import dev.sluice.events.AttemptSpec;
import dev.sluice.events.StepKind;
import dev.sluice.slurm.SbatchOption;
import dev.sluice.slurm.SlurmOptions;
import dev.sluice.slurm.SlurmTime;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the jobs: map of a pipeline. */
final class JobsSection {
    private static final int MAX_JOBS = 100;
    private static final int MAX_STEPS = 100;
    private static final int MAX_STEP_NAME = 100;
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);
    private static final Pattern KEY = Pattern.compile("[A-Za-z_][\\w-]{0,63}");

    private JobsSection() {}

    static List<Job> read(Value section) {
        List<Value.Entry> entries = section.entries();
        if (section.isMap() && (entries.isEmpty() || entries.size() > MAX_JOBS)) {
            section.fault("a pipeline has from 1 to " + MAX_JOBS + " jobs");
            return List.of();
        }
        List<String> keys = entries.stream().map(Value.Entry::name).toList();
        Map<String, Job> jobs = new LinkedHashMap<>();
        for (Value.Entry entry : entries) {
            entry.key().matching(KEY, "a job's key of up to 64 letters, digits, hyphens and underscores");
            entry.value().object(fields -> job(entry.name(), fields, keys)).ifPresent(job -> jobs.put(job.key(), job));
        }
        Set<String> inReportedCycle = new HashSet<>();
        for (Value.Entry entry : entries) {
            List<String> cycle = pathTo(entry.name(), entry.name(), jobs, new HashSet<>());
            if (!cycle.isEmpty() && inReportedCycle.addAll(cycle)) {
                entry.key().fault("needs form a cycle: " + entry.name() + " -> " + String.join(" -> ", cycle));
            }
        }
        return List.copyOf(jobs.values());
    }

    /** The jobs along a chain of needs from one job to the goal, or none. */
    private static List<String> pathTo(String goal, String from, Map<String, Job> jobs, Set<String> visited) {
        Job job = jobs.get(from);
        for (String need : job == null || !visited.add(from) ? List.<String>of() : job.needs()) {
            List<String> rest = need.equals(goal) ? List.of() : pathTo(goal, need, jobs, visited);
            if (need.equals(goal) || !rest.isEmpty()) {
                return Stream.concat(Stream.of(need), rest.stream()).toList();
            }
        }
        return List.of();
    }

    private static Job job(String key, Fields job, List<String> keys) {
        Duration timeout = job.get("timeout").as(JobsSection::time).orElse(DEFAULT_TIMEOUT);
        Resources resources = job.get("slurm")
                .object(slurm -> resources(slurm, timeout))
                .orElse(new Resources(SlurmOptions.NONE, timeout));
        return new Job(
                key,
                job.get("needs")
                        .list(need -> need.as(name -> {
                            if (!keys.contains(name)) {
                                throw new IllegalArgumentException("unknown job " + Suggestion.describe(name, keys));
                            }
                            return name;
                        })),
                job.get("runs-on").list(Value::text),
                resources.options(),
                resources.timeLimit(),
                EnvSection.read(job.get("env")),
                steps(job.required("steps")));
    }

    private record Resources(SlurmOptions options, Duration timeLimit) {}

    private static Resources resources(Fields slurm, Duration timeout) {
        SbatchOption.RESERVED.forEach(name -> slurm.refuse(name, SbatchOption.WHY_RESERVED));
        Map<SbatchOption, String> values = new EnumMap<>(SbatchOption.class);
        for (SbatchOption option : SbatchOption.values()) {
            if (slurm.has(option.longName())) {
                values.put(
                        option, slurm.get(option.longName()).as(option::checked).orElse(""));
            }
        }
        return new Resources(
                new SlurmOptions(values),
                slurm.get("time")
                        .as(text -> text.isEmpty() ? timeout : time(text))
                        .orElse(timeout));
    }

    private static Duration time(String text) {
        return SlurmTime.parse(text).orElseGet(() -> Scalars.duration(text));
    }

    private static List<AttemptSpec.Step> steps(Value section) {
        List<AttemptSpec.Step> steps = section.list(step -> step.object(JobsSection::step));
        if (section.isList() && (section.items().isEmpty() || steps.size() > MAX_STEPS)) {
            section.fault("a job has from 1 to " + MAX_STEPS + " steps");
        }
        return steps;
    }

    private static AttemptSpec.Step step(Fields step) {
        String run = step.required("run")
                .as(script -> {
                    if (script.isBlank()) {
                        throw new IllegalArgumentException("the script is empty");
                    }
                    return EnvSection.literal(script);
                })
                .orElse("");
        String name =
                step.get("name").text().orElse(run).strip().lines().findFirst().orElse("");
        return new AttemptSpec.Step(
                name.substring(0, Math.min(name.length(), MAX_STEP_NAME)),
                step.get("kind").oneOf(StepKind.class).orElse(StepKind.TEST),
                run);
    }
}
