package dev.sluice.events;

/** What admission asks of the provisioner and the scheduler. Either event may be announced again. */
public sealed interface AttemptEvent extends Event {
    AttemptId attempt();

    @Override
    default Topic topic() {
        return Topic.ATTEMPTS;
    }

    @Override
    default String key() {
        return attempt().toString();
    }

    record AttemptRequested(AttemptId attempt, AttemptSpec spec) implements AttemptEvent {}

    record CancelRequested(AttemptId attempt, String cluster) implements AttemptEvent {}
}
