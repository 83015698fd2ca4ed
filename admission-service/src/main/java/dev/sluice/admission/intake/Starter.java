package dev.sluice.admission.intake;

import static java.util.stream.Collectors.joining;

import dev.sluice.admission.run.EarlierRuns;
import dev.sluice.admission.run.Hold;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.admission.run.RunPlan;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.trust.Audit;
import dev.sluice.admission.trust.CommitApproval;
import dev.sluice.admission.trust.Policy;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Provision;
import dev.sluice.events.Repository;
import dev.sluice.events.RunEvent.FileFault;
import dev.sluice.events.RunId;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.github.PullRequest;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.plan.Plan;
import dev.sluice.pipeline.plan.PlanFailure;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.service.Refusal;
import dev.sluice.settings.RepositorySettings;
import dev.sluice.settings.Settings;
import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Parsed;
import dev.sluice.yaml.Suggestion;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes runs. Every trigger ends here, so the default branch's policy holds for each. */
@Singleton
class Starter {
    private static final int MAX_REPORTED_FAULTS = 50;
    private static final int MAX_FAULT = 1_000;

    private final Settings settings;
    private final Pipelines pipelines;
    private final Runs runs;
    private final EarlierRuns earlierRuns;
    private final Audit audit;
    private final Clock clock;

    Starter(Settings settings, Pipelines pipelines, Runs runs, EarlierRuns earlierRuns, Audit audit, Clock clock) {
        this.settings = settings;
        this.pipelines = pipelines;
        this.runs = runs;
        this.earlierRuns = earlierRuns;
        this.audit = audit;
        this.clock = clock;
    }

    Occasion occasion(PipelineSource source, Principal who, EventFacts event, Trust trust) {
        boolean official = trust == Trust.FORK
                || settings.repository(source.repository().name())
                        .filter(repository ->
                                repository.pipelinesFrom() == RepositorySettings.PipelinesFrom.DEFAULT_BRANCH)
                        .isPresent();
        Sha control = official ? source.defaultTip().orElse(event.sha()) : event.sha();
        return new Occasion(source, who, event, trust, control, true, Optional::empty);
    }

    Occasion occasion(GitHubSource source, Principal who, Trigger trigger, PullRequest pull) {
        EventFacts event = new EventFacts(
                trigger,
                pull.number(),
                pull.head().ref(),
                pull.head().sha(),
                who.name(),
                pull.isFromFork(),
                pull.labels().stream().map(PullRequest.Label::name).toList());
        return occasion(source, who, event, pull.isFromFork() ? Trust.FORK : Trust.BRANCH)
                .onto(() -> Optional.of(source.tipOf("refs/heads/" + pull.base().ref())));
    }

    List<Pipelines.Found> pipelines(Occasion occasion) {
        return pipelines.at(occasion.source(), occasion.control());
    }

    Pipelines.Found named(Occasion occasion, String key) {
        List<Pipelines.Found> all = pipelines(occasion);
        List<String> keys = all.stream().map(Pipelines.Found::key).toList();
        if (!keys.contains(key)) {
            throw Refusal.notFound("Commit " + occasion.control().abbreviated() + " has no pipeline "
                    + Suggestion.describe(key, keys));
        }
        return all.get(keys.indexOf(key));
    }

    Policy policy(Occasion occasion, Pipeline pipeline) {
        PipelineSource source = occasion.source();
        return Policy.of(
                pipeline,
                source.defaultTip().map(tip -> pipelines.at(source, tip)).orElse(List.of()));
    }

    /** For a run that somebody waits to hear of: what is wrong with it is a {@link Refusal}. */
    RunId startOrRefuse(Occasion occasion, Pipelines.Found found, RunOrder.Choices choices, Optional<RunId> earlier) {
        try {
            return start(occasion, found, choices, earlier);
        } catch (Unfit unfit) {
            throw Refusal.unprocessable(
                    Stream.concat(Stream.of(unfit.reason), unfit.faults.stream().map(Fault::toString))
                            .collect(joining("\n")));
        }
    }

    RunId startByHand(Occasion occasion, Pipelines.Found found, RunOrder.Choices choices) {
        Map<String, String> inputs = new HashMap<>();
        found.valid()
                .ifPresent(pipeline -> inputs.putAll(pipeline.on()
                        .manual()
                        .orElseThrow(() -> Refusal.unprocessable(
                                found.path() + " cannot be run by hand: add manual: to its on: section."))
                        .inputs()));
        inputs.putAll(choices.inputs());
        return startOrRefuse(
                occasion, found, new RunOrder.Choices(inputs, choices.jobs(), choices.cluster()), Optional.empty());
    }

    /** For a run that an event causes: what is wrong with it shows in its check. */
    void startOrReport(Occasion occasion, Pipelines.Found found, Map<String, String> inputs) {
        try {
            start(occasion, found, RunOrder.Choices.of(inputs), Optional.empty());
        } catch (Unfit unfit) {
            List<FileFault> faults = unfit.faults.stream()
                    .limit(MAX_REPORTED_FAULTS)
                    .map(fault -> new FileFault(
                            fault.file(),
                            fault.line(),
                            fault.column(),
                            fault.message()
                                    .substring(0, Math.min(fault.message().length(), MAX_FAULT))))
                    .toList();
            runs.conclude(
                    order(occasion, found, RunOrder.Choices.of(inputs), Map.of(), Map.of()),
                    unfit.state,
                    unfit.reason,
                    faults);
        }
    }

    /** Gives the pipeline a check, and runs nothing. */
    void conclude(Occasion occasion, Pipelines.Found found, Map<String, String> inputs, RunState state, String reason) {
        runs.conclude(
                order(occasion, found, RunOrder.Choices.of(inputs), Map.of(), Map.of()), state, reason, List.of());
    }

    private RunId start(Occasion occasion, Pipelines.Found found, RunOrder.Choices choices, Optional<RunId> earlier)
            throws Unfit {
        if (found.parsed() instanceof Parsed.Invalid<Pipeline> invalid) {
            throw new Unfit(RunState.FAILED, found.path() + " is not a valid pipeline.", invalid.faults());
        }
        Pipeline pipeline = found.valid().orElseThrow();
        Policy policy = policy(occasion, pipeline);
        if (occasion.trust() == Trust.FORK && !policy.allowsForks()) {
            throw new Unfit(RunState.CANCELLED, found.path() + " never runs code from forks.", List.of());
        }
        Map<String, byte[]> files = new HashMap<>(Map.of(found.path(), found.text()));
        Plan planned = plan(occasion, found, choices, files);
        RunOrder order = order(occasion, found, choices, files, borrow(occasion, planned));
        RunPlan plan = new RunPlan(order, planned);
        Optional<String> obstacle = runs.obstacle(plan);
        if (obstacle.isPresent()) {
            throw new Unfit(RunState.FAILED, obstacle.get(), List.of());
        }
        runs.start(plan, hold(occasion, policy), earlier);
        audit.record(occasion.who(), Audit.Deed.RUN, Audit.Subject.of(order), order.check());
        return order.id();
    }

    private static Plan plan(
            Occasion occasion, Pipelines.Found found, RunOrder.Choices choices, Map<String, byte[]> read) throws Unfit {
        try {
            return Plan.of(
                    found.valid().orElseThrow(),
                    occasion.event(),
                    choices.inputs(),
                    Optional.ofNullable(choices.jobs()),
                    path -> Optional.ofNullable(read.computeIfAbsent(
                            path,
                            missing -> occasion.source()
                                    .read(missing, occasion.event().sha())
                                    .orElse(null))));
        } catch (PlanFailure failure) {
            throw new Unfit(RunState.FAILED, found.path() + " cannot be planned.", failure.faults());
        } catch (Refusal refusal) {
            throw new Unfit(RunState.FAILED, refusal.reason(), List.of());
        }
    }

    private Map<String, List<Provision.Download>> borrow(Occasion occasion, Plan plan) throws Unfit {
        try {
            return earlierRuns.lend(plan, occasion.source().repository(), occasion.trust());
        } catch (Refusal refusal) {
            throw new Unfit(RunState.FAILED, refusal.reason(), List.of());
        }
    }

    private static Optional<Hold> hold(Occasion occasion, Policy policy) {
        Repository repository = occasion.source().repository();
        if (repository.installation() == null) {
            return Optional.empty();
        }
        Optional<Role> approved = Optional.ofNullable(occasion.event().pr())
                .filter(pr -> occasion.trust() == Trust.FORK)
                .flatMap(pr ->
                        CommitApproval.highest(repository, pr, occasion.event().sha()));
        return policy.hold(occasion.event().name(), occasion.trust(), approved);
    }

    private RunOrder order(
            Occasion occasion,
            Pipelines.Found found,
            RunOrder.Choices choices,
            Map<String, byte[]> files,
            Map<String, List<Provision.Download>> borrowed) {
        return new RunOrder(
                RunId.random(),
                occasion.source().repository(),
                occasion.source().gitUrl(),
                occasion.control(),
                occasion.trust(),
                found.key(),
                found.path(),
                occasion.check(found.name()),
                occasion.event(),
                choices,
                files,
                clock.instant(),
                !occasion.newest(),
                found.valid()
                        .filter(pipeline -> pipeline.checkout().merge())
                        .flatMap(pipeline -> occasion.base().get())
                        .orElse(null),
                borrowed);
    }

    /** Why a pipeline cannot run on this occasion. Thrown before anything is stored. */
    private static final class Unfit extends Exception {
        private static final long serialVersionUID = 1;

        private final RunState state;
        private final String reason;
        private final transient List<Fault> faults;

        Unfit(RunState state, String reason, List<Fault> faults) {
            super(reason, null, false, false);
            this.state = state;
            this.reason = reason;
            this.faults = faults;
        }
    }
}
