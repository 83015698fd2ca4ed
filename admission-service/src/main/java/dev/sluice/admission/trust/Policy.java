package dev.sluice.admission.trust;

import dev.sluice.admission.run.Hold;
import dev.sluice.admission.source.Pipelines;
import dev.sluice.events.Trigger;
import dev.sluice.events.Trust;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.trigger.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who may run a pipeline, as the default branch has it. What a commit under test says of itself can only add to that.
 *
 * @param official the default branch's files with the pipeline's key or its check's name, so that a new name evades
 *     nothing
 */
public record Policy(Pipeline own, List<Pipelines.Found> official) {
    /** With its rules unreadable, a pipeline is held to what a maintainer allows. */
    private static final Role UNREADABLE = Role.MAINTAIN;

    public static Policy of(Pipeline own, List<Pipelines.Found> defaultBranch) {
        return new Policy(
                own,
                defaultBranch.stream()
                        .filter(found ->
                                found.key().equals(own.key()) || found.name().equalsIgnoreCase(own.name()))
                        .toList());
    }

    public boolean allowsForks() {
        return versions().allMatch(pipeline -> pipeline.forks().allowed());
    }

    public Role commentRole() {
        Role floor = official.isEmpty() ? Role.WRITE : Role.READ;
        return highest(Stream.concat(
                        Stream.of(floor),
                        versions()
                                .map(pipeline -> pipeline.on()
                                        .comment()
                                        .map(comment -> comment.role())
                                        .orElse(Role.WRITE))))
                .orElseThrow();
    }

    /** @param commitApprovedAs the highest role that has approved this very commit */
    public Optional<Hold> hold(Trigger trigger, Trust trust, Optional<Role> commitApprovedAs) {
        Optional<Role> gate = highest(Stream.concat(
                versions()
                        .flatMap(pipeline -> pipeline.approval().stream())
                        .filter(approval -> !approval.except().contains(trigger))
                        .map(approval -> approval.role()),
                official.stream().filter(found -> found.valid().isEmpty()).map(found -> UNREADABLE)));
        Optional<Role> fork = highest(
                        versions().map(pipeline -> pipeline.forks().role()))
                .filter(needed -> trust == Trust.FORK)
                .filter(needed -> commitApprovedAs
                        .filter(role -> role.compareTo(needed) >= 0)
                        .isEmpty());
        return highest(Stream.concat(gate.stream(), fork.stream())).map(role -> new Hold(role, gate.isPresent()));
    }

    private Stream<Pipeline> versions() {
        return Stream.concat(Stream.of(own), official.stream().flatMap(found -> found.parsed().readable().stream()));
    }

    private static Optional<Role> highest(Stream<Role> roles) {
        return roles.max(Comparator.naturalOrder());
    }
}
