package dev.sluice.events;

/** The data of a CloudEvent. {@link EventCodec} gives each its type. */
public sealed interface Event
        permits RequestEvent, RunEvent, AttemptEvent, WorkspaceEvent, ResultEvent, ClusterEvent, LogChunk {
    Topic topic();

    /** Events with one key keep their order within a topic. */
    String key();
}
