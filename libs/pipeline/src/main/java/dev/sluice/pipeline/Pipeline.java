package dev.sluice.pipeline;

import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.input.Inputs;
import dev.sluice.pipeline.job.Job;
import dev.sluice.pipeline.toolchain.Toolchains;
import dev.sluice.pipeline.trigger.Triggers;
import dev.sluice.yaml.Origin;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a pipeline file says, before any event.
 *
 * @param key the file's name without its ending
 * @param name the name of its check
 * @param jobs in the file's order
 */
public record Pipeline(
        String key,
        String name,
        Triggers on,
        Forks forks,
        Optional<Approval> approval,
        Inputs inputs,
        Optional<Concurrency> concurrency,
        Setting<Duration> timeout,
        Checkout checkout,
        Toolchains toolchains,
        List<Job> jobs,
        Origin origin) {}
