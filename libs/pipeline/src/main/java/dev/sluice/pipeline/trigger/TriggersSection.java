package dev.sluice.pipeline.trigger;

import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads on:, which is a map of triggers, or just the names of those that need no options. */
public final class TriggersSection {
    private static final int MAX_SCHEDULES = 20;
    private static final List<String> NAMES =
            List.of("pull_request", "comment", "push", "merge_group", "schedule", "manual");
    private static final Pattern COMMAND = Pattern.compile("(?i)/(?!sluice)[^\\s\\p{Cntrl}]\\P{Cntrl}{0,98}(?<!\\s)");
    private static final Pattern LABEL = Pattern.compile("\\P{Cntrl}{1,50}");

    private final Function<Value, Map<String, String>> checkedInputs;

    private TriggersSection(Function<Value, Map<String, String>> checkedInputs) {
        this.checkedInputs = checkedInputs;
    }

    /** @param inputs reads a trigger's inputs:, and checks them against those that the pipeline declares */
    public static Triggers read(Value on, Function<Value, Map<String, String>> inputs) {
        if (on.isMap() ? on.entries().isEmpty() : on.isList() && on.items().isEmpty()) {
            on.fault("name at least one of " + String.join(", ", NAMES));
        }
        return on.isMap() ? on.object(new TriggersSection(inputs)::withOptions).orElseThrow() : byName(on);
    }

    private static Triggers byName(Value on) {
        List<String> names = on.list(item -> item.as(TriggersSection::nameAlone));
        PathFilter anyPath = new PathFilter(NameFilter.ANY);
        return new Triggers(
                Optional.of(new OnPullRequest(NameFilter.ANY, anyPath, Optional.empty(), true, Map.of()))
                        .filter(trigger -> names.contains("pull_request")),
                Optional.empty(),
                Optional.of(new OnPush(NameFilter.ANY, NameFilter.ANY, anyPath, Map.of()))
                        .filter(trigger -> names.contains("push")),
                Optional.of(new OnMergeGroup(NameFilter.ANY, Map.of()))
                        .filter(trigger -> names.contains("merge_group")),
                List.of(),
                Optional.of(new OnManual(Map.of())).filter(trigger -> names.contains("manual")));
    }

    private static String nameAlone(String name) {
        if (name.equals("comment")) {
            throw new IllegalArgumentException("'comment' needs a command; write on: {comment: {command: /gpu test}}");
        }
        if (name.equals("schedule")) {
            throw new IllegalArgumentException(
                    "'schedule' needs a time; write on: {schedule: [{cron: \"0 2 * * *\"}]}");
        }
        if (!NAMES.contains(name)) {
            throw new IllegalArgumentException(ActionsHabits.ofTrigger(name)
                    .map(advice -> "'" + name + "' " + advice)
                    .orElseGet(() -> "unknown trigger " + Suggestion.describe(name, NAMES)));
        }
        return name;
    }

    private Triggers withOptions(Fields on) {
        ActionsHabits.refuseTriggers(on);
        return new Triggers(
                trigger(on, "pull_request", this::pullRequest),
                trigger(on, "comment", this::comment).flatMap(comment -> comment),
                trigger(on, "push", this::push),
                trigger(on, "merge_group", options -> new OnMergeGroup(FilterKeys.branches(options), inputs(options))),
                on.has("schedule") ? schedules(on.get("schedule")) : List.of(),
                trigger(on, "manual", options -> new OnManual(inputs(options))));
    }

    private static <T> Optional<T> trigger(Fields on, String name, Function<Fields, T> reader) {
        if (!on.has(name)) {
            return Optional.empty();
        }
        return on.get(name).object(options -> {
            ActionsHabits.refuseTypes(options);
            return reader.apply(options);
        });
    }

    private OnPullRequest pullRequest(Fields options) {
        return new OnPullRequest(
                FilterKeys.branches(options),
                FilterKeys.paths(options),
                options.get("label").matching(LABEL, "a label of up to 50 characters"),
                options.get("drafts").bool().orElse(true),
                inputs(options));
    }

    private Optional<OnComment> comment(Fields options) {
        Optional<String> command = options.required("command")
                .matching(COMMAND, "one line of up to 100 characters that starts with / but not with /sluice");
        Role role = options.get("role").oneOf(Role.class).orElse(Role.WRITE);
        Map<String, String> inputs = inputs(options);
        return command.map(text -> new OnComment(text, role, inputs));
    }

    private OnPush push(Fields options) {
        return new OnPush(
                FilterKeys.branches(options), FilterKeys.tags(options), FilterKeys.paths(options), inputs(options));
    }

    private List<OnSchedule> schedules(Value list) {
        List<Value> items = list.isList() ? list.items() : List.of();
        if (items.isEmpty()) {
            list.fault("expected a list such as [{cron: \"0 2 * * *\"}]");
        } else if (items.size() > MAX_SCHEDULES) {
            list.fault("there are more schedules than the limit of " + MAX_SCHEDULES);
            return List.of();
        }
        Set<OnSchedule> schedules = new LinkedHashSet<>();
        for (Value item : items) {
            Optional<OnSchedule> schedule = item.object(this::schedule).flatMap(read -> read);
            if (schedule.isPresent() && !schedules.add(schedule.get())) {
                item.fault("this schedule is given twice");
            }
        }
        return List.copyOf(schedules);
    }

    private Optional<OnSchedule> schedule(Fields options) {
        Optional<String> cron = options.required("cron").as(WallClockCron::checked);
        Value timezone = options.get("timezone");
        Optional<ZoneId> zone =
                timezone.isPresent() ? timezone.as(TriggersSection::zone) : Optional.of(ZoneId.of("UTC"));
        Map<String, String> inputs = inputs(options);
        return cron.flatMap(times -> zone.map(place -> new OnSchedule(times, place, inputs)));
    }

    private static ZoneId zone(String name) {
        Set<String> known = ZoneId.getAvailableZoneIds();
        if (!known.contains(name)) {
            // Abbreviations such as PST are all near each other, so a guess would mislead.
            throw name.contains("/")
                    ? new IllegalArgumentException("unknown time zone " + Suggestion.describe(name, known))
                    : Scalars.expected("a time zone such as UTC or Europe/Berlin", name);
        }
        return ZoneId.of(name);
    }

    private Map<String, String> inputs(Fields options) {
        Value inputs = options.get("inputs");
        return inputs.isPresent() ? checkedInputs.apply(inputs) : Map.of();
    }
}
