package dev.sluice.admission.intake;

import static java.util.stream.Collectors.joining;

import dev.sluice.admission.run.RunPlan;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.LocalSource;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.api.RunRequest;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.github.GitHubApp;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.service.Caller;
import dev.sluice.service.Refusal;
import dev.sluice.settings.ApiToken;
import dev.sluice.settings.ClusterSettings;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Suggestion;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Decides on what the holder of a token asks for. */
@Singleton
public class ManualIntake {
    private final Settings settings;
    private final GitHubApp github;
    private final Pipelines pipelines;
    private final Runs runs;
    private final Clock clock;

    ManualIntake(Settings settings, GitHubApp github, Pipelines pipelines, Runs runs, Clock clock) {
        this.settings = settings;
        this.github = github;
        this.pipelines = pipelines;
        this.runs = runs;
        this.clock = clock;
    }

    public RunId run(Caller caller, RunRequest request) {
        caller.require(ApiToken.Role.RUN);
        String name = request.repository();
        if (name.startsWith("file:")) {
            if (!caller.isLocal()) {
                throw Refusal.forbidden("Only the embedded stack's own token may name a file:// repository.");
            }
            try (LocalSource source = new LocalSource(name)) {
                return start(
                        caller, request, source, List.copyOf(settings.clusters().values()));
            }
        }
        List<ClusterSettings> clusters = settings.clustersOf(name);
        if (!Repository.isName(name) || !caller.sees(name) || clusters.isEmpty()) {
            throw Refusal.forbidden(
                    Scalars.quote(name) + " is not among the repositories that Sluice serves to this token.");
        }
        long installation = github.installationOf(name)
                .orElseThrow(() -> Refusal.notFound("The GitHub App is not installed on " + name + "."));
        return start(caller, request, GitHubSource.of(github, new Repository(name, installation)), clusters);
    }

    @Transactional
    public void cancel(Caller caller, RunId run) {
        caller.require(ApiToken.Role.RUN);
        if (runs.info(run).filter(info -> caller.sees(info.repository().name())).isEmpty()) {
            throw Refusal.notFound("There is no run " + run + ".");
        }
        runs.cancel(run, "cancelled by " + caller.name());
    }

    private RunId start(Caller caller, RunRequest request, PipelineSource source, List<ClusterSettings> allowed) {
        PipelineSource.Commit commit =
                source.resolve(Optional.ofNullable(request.ref()), Optional.ofNullable(request.sha()));
        Pipelines.Found found = named(request.pipeline(), pipelines.at(source, commit.sha()), commit.sha());
        Occasion occasion =
                new Occasion(source, Trigger.MANUAL, commit, Optional.empty(), caller.name(), clock.instant());
        String cluster = request.cluster();
        RunPlan plan = Planner.plan(
                occasion, found, manual(found), cluster == null ? allowed : only(cluster, allowed), cluster != null);
        QuarkusTransaction.requiringNew().run(() -> runs.start(plan));
        return plan.info().id();
    }

    private static Pipelines.Found named(String key, List<Pipelines.Found> all, Sha commit) {
        List<String> keys = all.stream().map(Pipelines.Found::key).toList();
        if (!keys.contains(key)) {
            throw Refusal.notFound(
                    "Commit " + commit.abbreviated() + " has no pipeline " + Suggestion.describe(key, keys));
        }
        return all.get(keys.indexOf(key));
    }

    private static Pipeline manual(Pipelines.Found found) {
        if (found.parsed() instanceof Parsed.Invalid<Pipeline> invalid) {
            throw Refusal.unprocessable(
                    invalid.faults().stream().map(Fault::toString).collect(joining("\n")));
        }
        return found.parsed()
                .readable()
                .filter(pipeline -> pipeline.on().contains(Trigger.MANUAL))
                .orElseThrow(() -> Refusal.unprocessable(
                        found.path() + " cannot be run by hand: add manual: to its on: section."));
    }

    private static List<ClusterSettings> only(String name, List<ClusterSettings> allowed) {
        List<String> names = allowed.stream().map(ClusterSettings::name).toList();
        if (!names.contains(name)) {
            throw Refusal.unprocessable("This repository may use no cluster " + Suggestion.describe(name, names));
        }
        return List.of(allowed.get(names.indexOf(name)));
    }
}
