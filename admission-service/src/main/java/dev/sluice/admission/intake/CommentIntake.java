package dev.sluice.admission.intake;

import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.RunOrder;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.trust.Authority;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.Trigger;
import dev.sluice.github.PullRequest;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.service.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Acts on a pull request's comments: /sluice commands, and those that pipelines define. */
@Singleton
class CommentIntake {
    private final Heads heads;
    private final Starter starter;
    private final RunActions actions;
    private final RunIndex index;
    private final Authority authority;
    private final Answers answers;

    CommentIntake(
            Heads heads, Starter starter, RunActions actions, RunIndex index, Authority authority, Answers answers) {
        this.heads = heads;
        this.starter = starter;
        this.actions = actions;
        this.index = index;
        this.authority = authority;
        this.answers = answers;
    }

    void admit(GitHubSource source, Principal who, Request.Commented comment) {
        Optional<Command> parsed = Command.parse(comment.line());
        if (parsed.isPresent() && parsed.get() instanceof Command.Help) {
            answers.help(who, comment, Command.USAGE);
            return;
        }
        PullRequest pull = heads.pullRequest(source, comment.pr());
        parsed.ifPresentOrElse(
                command -> obey(source, who, pull, command), () -> trigger(source, who, pull, comment.line()));
    }

    private void trigger(GitHubSource source, Principal who, PullRequest pull, String line) {
        Occasion occasion = starter.occasion(source, who, Trigger.COMMENT, pull);
        for (Pipelines.Found found : starter.pipelines(occasion)) {
            Optional<Pipeline> pipeline = found.parsed().readable();
            pipeline.flatMap(it -> it.on().comment())
                    .filter(on -> on.command().equals(line))
                    .ifPresent(on -> {
                        Role role =
                                starter.policy(occasion, pipeline.orElseThrow()).commentRole();
                        authority.require(who, source.repository(), role, "start " + found.name());
                        requireOpen(pull);
                        starter.startOrReport(occasion, found, on.inputs());
                    });
        }
    }

    private void obey(GitHubSource source, Principal who, PullRequest pull, Command command) {
        if (command instanceof Command.Approve approve) {
            requireOpen(pull);
            actions.approveCommit(who, source.repository(), pull, approve.commit());
            return;
        }
        authority.require(who, source.repository(), Role.WRITE, "do this");
        if (command instanceof Command.Cancel) {
            cancel(source, who, pull);
            return;
        }
        requireOpen(pull);
        if (command instanceof Command.Run run) {
            Occasion occasion = starter.occasion(source, who, Trigger.MANUAL, pull);
            String key = run.pipeline().orElseGet(() -> onlyManual(starter.pipelines(occasion)));
            starter.startByHand(occasion, starter.named(occasion, key), RunOrder.Choices.of(run.inputs()));
        } else {
            retry(source, who, pull);
        }
    }

    private void cancel(GitHubSource source, Principal who, PullRequest pull) {
        List<RunIndex.Entry> unfinished =
                index.entries(index.unsettled(source.repository(), pull.number(), Optional.empty())).stream()
                        .filter(run -> !run.state().isFinal())
                        .toList();
        if (unfinished.isEmpty()) {
            throw Refusal.unprocessable("This pull request has no run to cancel.");
        }
        unfinished.forEach(run -> actions.cancel(who, run));
    }

    private void retry(GitHubSource source, Principal who, PullRequest pull) {
        List<RunIndex.Entry> failed = index
                .newestOf(source.repository(), pull.head().sha())
                .stream()
                .filter(run -> Objects.equals(run.order().event().pr(), pull.number()))
                .filter(run -> run.state().isFinal() && run.faulty())
                .toList();
        if (failed.isEmpty()) {
            throw Refusal.unprocessable(
                    "No run of " + pull.head().sha().abbreviated() + " has ended with anything to try again.");
        }
        failed.forEach(run -> actions.rerun(who, run, Request.Scope.FAILED));
    }

    private static String onlyManual(List<Pipelines.Found> pipelines) {
        List<String> keys = pipelines.stream()
                .filter(found -> found.valid().flatMap(it -> it.on().manual()).isPresent())
                .map(Pipelines.Found::key)
                .toList();
        if (keys.size() != 1) {
            throw Refusal.unprocessable(
                    keys.isEmpty()
                            ? "No valid pipeline has manual: in its on: section."
                            : "Name the pipeline to run: " + String.join(", ", keys) + ".");
        }
        return keys.get(0);
    }

    private static void requireOpen(PullRequest pull) {
        if (!pull.isOpen()) {
            throw Refusal.unprocessable("This pull request is closed.");
        }
    }
}
