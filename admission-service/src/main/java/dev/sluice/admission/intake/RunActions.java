package dev.sluice.admission.intake;

import dev.sluice.admission.run.Hold;
import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.source.Sources;
import dev.sluice.admission.trust.Audit;
import dev.sluice.admission.trust.Authority;
import dev.sluice.admission.trust.CommitApproval;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Repository;
import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.github.PullRequest;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Cancels, repeats and approves runs, whoever asks and however. */
@Singleton
class RunActions {
    private final Sources sources;
    private final Heads heads;
    private final Starter starter;
    private final Runs runs;
    private final RunIndex index;
    private final Authority authority;
    private final Audit audit;

    RunActions(
            Sources sources,
            Heads heads,
            Starter starter,
            Runs runs,
            RunIndex index,
            Authority authority,
            Audit audit) {
        this.sources = sources;
        this.heads = heads;
        this.starter = starter;
        this.runs = runs;
        this.index = index;
        this.authority = authority;
        this.audit = audit;
    }

    void cancel(Principal who, RunIndex.Entry run) {
        authority.require(who, run.order().repository(), Role.WRITE, "cancel runs");
        runs.cancel(run.order().id(), "cancelled by " + who.name());
        audit.record(who, Audit.Deed.CANCEL, Audit.Subject.of(run.order()), "");
    }

    /** A new run of the same commit, pipeline, inputs and check. */
    RunId rerun(Principal who, RunIndex.Entry run, Request.Scope scope) {
        RunOrder order = run.order();
        authority.require(who, order.repository(), Role.WRITE, "run this again");
        if (!run.state().isFinal()) {
            throw Refusal.conflict("Run " + order.id() + " has not ended. Cancel it first, or wait.");
        }
        if (scope == Request.Scope.FAILED && !run.faulty()) {
            throw Refusal.conflict("Nothing failed in run " + order.id() + ".");
        }
        try (PipelineSource source = sources.of(order.repository(), order.gitUrl())) {
            Occasion occasion = again(source, who, order);
            Pipelines.Found found = starter.named(occasion, order.pipeline());
            if (order.event().name() == Trigger.COMMENT && found.valid().isPresent()) {
                Role role = starter.policy(occasion, found.valid().get()).commentRole();
                authority.require(who, order.repository(), role, "start " + found.name());
            }
            return starter.startOrRefuse(
                    occasion,
                    found,
                    order.choices(),
                    scope != Request.Scope.ALL && run.faulty() ? Optional.of(order.id()) : Optional.empty());
        }
    }

    /** The event stays as it was, so that the plan does: a partial re-run must not differ from the run it completes. */
    private Occasion again(PipelineSource source, Principal who, RunOrder order) {
        EventFacts event = order.event();
        boolean newest = heads.isNewest(source, event);
        boolean lapsed = !newest
                && (order.trust() == Trust.FORK
                        ? event.pr() != null
                        : !source.owns(event.sha(), Optional.ofNullable(event.branch())));
        if (lapsed) {
            throw Refusal.conflict(
                    "Commit " + event.sha().abbreviated() + " has been pushed away, so it is not run again.");
        }
        return new Occasion(
                source,
                who,
                event,
                order.trust(),
                order.controlSha(),
                newest,
                () -> Optional.ofNullable(order.mergeInto()));
    }

    /** By a button or a token. For a fork's pull request this approves the commit as well. */
    void approve(Principal who, RunIndex.Entry run) {
        RunOrder order = run.order();
        Repository repository = order.repository();
        Role role =
                authority.approver(who, repository, run.hold().map(Hold::role).orElse(Role.WRITE));
        boolean newest = heads.isNewest(sources.of(repository, Optional.empty()), order.event());
        if (!release(who, order, newest)) {
            throw Refusal.conflict("Run " + order.id() + " is not waiting for approval.");
        }
        Integer pr = order.event().pr();
        if (pr != null && order.trust() == Trust.FORK) {
            CommitApproval.grant(repository, pr, order.event().sha(), role);
            held(repository, pr).stream()
                    .filter(other -> !other.hold().orElseThrow().perRun() && suffices(role, other))
                    .forEach(other -> release(who, other.order(), true));
        }
    }

    /** By a comment: the commit, and each of its waiting runs that the person may approve. */
    void approveCommit(Principal who, Repository repository, PullRequest pull, Sha commit) {
        List<RunIndex.Entry> held = held(repository, pull.number());
        Role least = held.stream()
                .map(run -> run.hold().orElseThrow().role())
                .min(Comparator.naturalOrder())
                .orElse(Role.WRITE);
        Role role = authority.approver(who, repository, least);
        if (!commit.equals(pull.head().sha())) {
            throw Refusal.conflict("Commit " + commit.abbreviated() + " is not the head of this pull request."
                    + " Read what has been pushed since, and approve that commit.");
        }
        if (pull.isFromFork()) {
            CommitApproval.grant(repository, pull.number(), commit, role);
            audit.record(
                    who,
                    Audit.Deed.APPROVE,
                    new Audit.Subject(Optional.of(repository.name()), Optional.empty(), Optional.of(commit)),
                    "as " + role.word());
        } else if (held.isEmpty()) {
            throw Refusal.conflict("No run of this pull request is waiting for approval.");
        }
        held.stream().filter(run -> suffices(role, run)).forEach(run -> release(who, run.order(), true));
    }

    private boolean release(Principal who, RunOrder order, boolean newest) {
        boolean released = runs.approve(order.id(), newest);
        if (released) {
            audit.record(who, Audit.Deed.APPROVE, Audit.Subject.of(order), order.check());
        }
        return released;
    }

    /** All are of the present head, since reading it has cancelled the others. */
    private List<RunIndex.Entry> held(Repository repository, int pr) {
        return index.entries(index.unsettled(repository, pr, Optional.empty())).stream()
                .filter(run -> run.hold().isPresent())
                .toList();
    }

    private static boolean suffices(Role role, RunIndex.Entry run) {
        return role.compareTo(run.hold().orElseThrow().role()) >= 0;
    }
}
