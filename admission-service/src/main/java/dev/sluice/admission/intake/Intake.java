package dev.sluice.admission.intake;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.LocalSource;
import dev.sluice.admission.source.PipelineSource;
import dev.sluice.admission.source.Sources;
import dev.sluice.admission.trust.Authority;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.RequestEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where every request comes in. Callers bring the transaction, and roll it back on a {@link Refusal}. */
@Singleton
public class Intake {
    private final Sources sources;
    private final Authority authority;
    private final Starter starter;
    private final PullRequestIntake pullRequests;
    private final CommentIntake comments;
    private final PushIntake pushes;
    private final RunActions actions;
    private final RunIndex index;
    private final Answers answers;

    Intake(
            Sources sources,
            Authority authority,
            Starter starter,
            PullRequestIntake pullRequests,
            CommentIntake comments,
            PushIntake pushes,
            RunActions actions,
            RunIndex index,
            Answers answers) {
        this.sources = sources;
        this.authority = authority;
        this.starter = starter;
        this.pullRequests = pullRequests;
        this.comments = comments;
        this.pushes = pushes;
        this.actions = actions;
        this.index = index;
        this.answers = answers;
    }

    /** @return false if GitHub's API disagrees with the webhook, so that another look in a moment may find more to do */
    public boolean hear(Principal who, Request.News news) {
        GitHubSource source =
                sources.of(news.origin().repository(), Optional.of(news.origin().defaultBranch()));
        if (news instanceof Request.PullRequestChanged change) {
            return pullRequests.admit(source, who, change);
        } else if (news instanceof Request.Pushed push) {
            return pushes.admit(source, who, push);
        } else if (news instanceof Request.MergeGroupChanged group) {
            return pushes.admit(source, who, group);
        } else if (news instanceof Request.Commented comment) {
            comments.admit(source, who, comment);
        } else if (news instanceof Request.RerunCommit rerun) {
            index.newestOf(source.repository(), rerun.commit()).stream()
                    .filter(run -> run.state().isFinal() && run.planned())
                    .forEach(run -> actions.rerun(who, run, Request.Scope.ALL));
        }
        return true;
    }

    /** For any request but {@link Request.News}. Returns the run that it made or acted on. */
    public RunId obey(Principal who, Request request) {
        RunId run =
                request instanceof Request.Start start ? start(who, start.run()) : act(who, (Request.OnRun) request);
        answers.accept(who, run);
        return run;
    }

    private RunId act(Principal who, Request.OnRun request) {
        RunIndex.Entry run = index.find(request.run())
                .filter(found -> !(who instanceof Principal.Token token)
                        || token.sees().test(found.order().repository().name()))
                .orElseThrow(() -> Refusal.notFound("There is no run " + request.run() + "."));
        if (request instanceof Request.Rerun rerun) {
            return actions.rerun(who, run, rerun.scope());
        }
        if (request instanceof Request.Approve) {
            actions.approve(who, run);
        } else {
            actions.cancel(who, run);
        }
        return request.run();
    }

    private RunId start(Principal who, RequestEvent.RunRequest request) {
        try (PipelineSource source = open(who, request.repository())) {
            PipelineSource.Commit commit =
                    source.resolve(Optional.ofNullable(request.ref()), Optional.ofNullable(request.sha()));
            EventFacts event = new EventFacts(
                    Trigger.MANUAL,
                    null,
                    commit.branch().orElse(null),
                    commit.sha(),
                    who.name(),
                    commit.trust() == Trust.FORK,
                    List.of());
            Occasion occasion = starter.occasion(source, who, event, commit.trust());
            return starter.startByHand(
                    occasion,
                    starter.named(occasion, request.pipeline()),
                    new RunOrder.Choices(
                            requireNonNullElse(request.inputs(), Map.of()), request.jobs(), request.cluster()));
        }
    }

    private PipelineSource open(Principal who, String repository) {
        if (repository.startsWith("file:")) {
            authority.requireLocal(who);
            return new LocalSource(repository);
        }
        authority.requireAccess(who, repository);
        return sources.named(repository);
    }
}
