package dev.sluice.pipeline.job;

import dev.sluice.events.RunId;
import dev.sluice.pipeline.expression.Scope;
import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Fields;
import dev.sluice.yaml.Origin;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An item of a job's download: key, as it is written. */
public record DownloadItem(String job, Origin origin, Setting<String> cell, Setting<RunId> run) {
    private static final int MAX_ITEMS = 20;

    /** @param needs the jobs that end before this one starts */
    static List<DownloadItem> read(Value section, Scope scope, List<String> needs) {
        if (section.items().size() > MAX_ITEMS) {
            section.fault("more than the limit of " + MAX_ITEMS + " items");
        }
        return section.list(item -> item.isMap()
                ? item.object(fields -> read(fields, scope, needs)).flatMap(Function.identity())
                : item.as(job -> new DownloadItem(
                        needed(job, needs), item.origin(), Setting.absent(item), Setting.absent(item))));
    }

    private static Optional<DownloadItem> read(Fields item, Scope scope, List<String> needs) {
        Value job = item.required("job");
        Value run = item.get("run");
        Setting<String> cell = scope.setting(item.get("cell"), Variables::value);
        Setting<RunId> id = scope.setting(run, RunId::new);
        return job.as(key ->
                new DownloadItem(run.isPresent() ? Variables.key(key) : needed(key, needs), job.origin(), cell, id));
    }

    private static String needed(String job, List<String> needs) {
        if (!needs.contains(job)) {
            throw new IllegalArgumentException("this job's needs do not list " + Suggestion.describe(job, needs));
        }
        return job;
    }
}
