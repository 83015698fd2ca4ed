package dev.sluice.admission.intake;

import dev.sluice.admission.run.RunIndex;
import dev.sluice.admission.run.Runs;
import dev.sluice.admission.source.GitHubSource;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.admission.trust.Principal;
import dev.sluice.events.RunState;
import dev.sluice.events.Sha;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.github.ChangedFiles;
import dev.sluice.pipeline.expression.EventFacts;
import dev.sluice.pipeline.trigger.OnMergeGroup;
import dev.sluice.pipeline.trigger.OnPush;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Starts the pipelines of pushes and of the merge queue. */
@Singleton
class PushIntake {
    private static final String BRANCHES = "refs/heads/";
    private static final String TAGS = "refs/tags/";

    private final Heads heads;
    private final Starter starter;
    private final Runs runs;
    private final RunIndex index;
    private final Event<DefaultBranchMoved> defaultBranchMoved;

    PushIntake(Heads heads, Starter starter, Runs runs, RunIndex index, Event<DefaultBranchMoved> defaultBranchMoved) {
        this.heads = heads;
        this.starter = starter;
        this.runs = runs;
        this.index = index;
        this.defaultBranchMoved = defaultBranchMoved;
    }

    /** @return false if GitHub does not have the commit on that ref: it was pushed away, or GitHub's answer is late */
    boolean admit(GitHubSource source, Principal who, Request.Pushed push) {
        boolean tag = push.ref().startsWith(TAGS);
        String name = push.ref().substring((tag ? TAGS : BRANCHES).length());
        boolean onDefault = !tag && name.equals(source.defaultBranch());
        if (onDefault) {
            defaultBranchMoved.fire(new DefaultBranchMoved(source.repository()));
        }
        EventFacts event = new EventFacts(Trigger.PUSH, null, name, push.commit(), who.name(), false, List.of());
        Occasion occasion = starter.occasion(source, who, event, onDefault ? Trust.DEFAULT_BRANCH : Trust.BRANCH);
        Map<Sha, Optional<Set<String>>> changed = new HashMap<>();
        Predicate<OnPush> takes = on -> tag
                ? on.takesTag(name)
                : on.takesBranch(name)
                        && (!on.paths().isSet()
                                || changed.computeIfAbsent(
                                                push.commit(), commit -> changedPaths(source, push, onDefault))
                                        .map(on.paths()::takes)
                                        .orElse(true));
        // A broken file is always reported on the default branch, where it stops schedules and forks' runs.
        List<Pipelines.Found> due = starter.pipelines(occasion).stream()
                .filter(found -> trigger(found).filter(takes).isPresent()
                        || (onDefault && found.valid().isEmpty()))
                .toList();
        if (due.isEmpty()) {
            return true;
        }
        Optional<Sha> tip =
                heads.ref(source, push.ref()).filter(sha -> source.reader().reaches(sha, push.commit()));
        tip.ifPresent(sha -> due.forEach(found -> starter.startOrReport(
                sha.equals(push.commit()) ? occasion : occasion.late(),
                found,
                trigger(found).map(OnPush::inputs).orElse(Map.of()))));
        return tip.isPresent();
    }

    /** @return false if the group's branch is not there: the group has ended, or GitHub's answer is late */
    boolean admit(GitHubSource source, Principal who, Request.MergeGroupChanged group) {
        boolean exists = heads.ref(source, group.ref()).equals(Optional.of(group.commit()));
        List<RunIndex.Entry> earlier = index.newestOf(source.repository(), group.commit()).stream()
                .filter(run -> run.order().event().name() == Trigger.MERGE_GROUP)
                .toList();
        if (group.destroyed() || !exists) {
            runs.supersede(earlier.stream().map(run -> run.order().id()).toList(), "its merge group has ended");
            return group.destroyed();
        }
        String branch = group.ref().replaceFirst("^" + BRANCHES, "");
        String base = group.baseRef().replaceFirst("^" + BRANCHES, "");
        EventFacts event =
                new EventFacts(Trigger.MERGE_GROUP, null, branch, group.commit(), who.name(), false, List.of());
        Occasion occasion = starter.occasion(source, who, event, Trust.BRANCH);
        for (Pipelines.Found found : earlier.isEmpty() ? starter.pipelines(occasion) : List.<Pipelines.Found>of()) {
            Optional<OnMergeGroup> on =
                    found.valid().flatMap(pipeline -> pipeline.on().mergeGroup());
            Map<String, String> inputs = on.map(OnMergeGroup::inputs).orElse(Map.of());
            if (found.valid().isEmpty() || on.filter(it -> it.takesBase(base)).isPresent()) {
                starter.startOrReport(occasion, found, inputs);
            } else if (on.isPresent()) {
                starter.conclude(
                        occasion, found, inputs, RunState.SKIPPED, "The pipeline's branches exclude " + base + ".");
            }
        }
        return true;
    }

    private static Optional<OnPush> trigger(Pipelines.Found found) {
        return found.parsed().readable().flatMap(pipeline -> pipeline.on().push());
    }

    /** Empty if the list may be cut short. After a force-push it would lack what the push took away. */
    private static Optional<Set<String>> changedPaths(GitHubSource source, Request.Pushed push, boolean onDefault) {
        Sha before = push.before();
        Optional<Sha> base = before != null ? Optional.of(before) : onDefault ? Optional.empty() : source.defaultTip();
        return base.flatMap(sha -> source.reader().changedBetween(sha, push.commit()))
                .filter(files -> files.complete() && (before == null || files.fastForward()))
                .map(ChangedFiles::paths);
    }
}
