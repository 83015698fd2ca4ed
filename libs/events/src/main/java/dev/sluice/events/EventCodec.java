package dev.sluice.events;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.AttemptEvent.AttemptRequested;
import dev.sluice.events.AttemptEvent.CancelRequested;
import dev.sluice.events.RequestEvent.CancelRequest;
import dev.sluice.events.RequestEvent.RerunRequest;
import dev.sluice.events.RequestEvent.RunRequest;
import dev.sluice.events.ResultEvent.AttemptCollected;
import dev.sluice.events.ResultEvent.AttemptFinished;
import dev.sluice.events.ResultEvent.AttemptPending;
import dev.sluice.events.ResultEvent.AttemptQueued;
import dev.sluice.events.ResultEvent.AttemptStarted;
import dev.sluice.events.ResultEvent.BuildNeeded;
import dev.sluice.events.ResultEvent.StepStarted;
import dev.sluice.events.RunEvent.RunChanged;
import dev.sluice.events.WorkspaceEvent.WorkspaceCached;
import dev.sluice.events.WorkspaceEvent.WorkspaceFailed;
import dev.sluice.events.WorkspaceEvent.WorkspacePreparing;
import dev.sluice.events.WorkspaceEvent.WorkspaceReady;
import java.util.Map;
import java.util.stream.Collectors;

/** The CloudEvents type of each event. */
public final class EventCodec {
    static final Map<String, Class<? extends Event>> CLASSES = Map.ofEntries(
            Map.entry("dev.sluice.request.run", RunRequest.class),
            Map.entry("dev.sluice.request.cancel", CancelRequest.class),
            Map.entry("dev.sluice.request.rerun", RerunRequest.class),
            Map.entry("dev.sluice.run.changed", RunChanged.class),
            Map.entry("dev.sluice.run.replied", RunEvent.Replied.class),
            Map.entry("dev.sluice.run.request-answered", RunEvent.RequestAnswered.class),
            Map.entry("dev.sluice.attempt.requested", AttemptRequested.class),
            Map.entry("dev.sluice.attempt.cancel-requested", CancelRequested.class),
            Map.entry("dev.sluice.workspace.preparing", WorkspacePreparing.class),
            Map.entry("dev.sluice.workspace.ready", WorkspaceReady.class),
            Map.entry("dev.sluice.workspace.cached", WorkspaceCached.class),
            Map.entry("dev.sluice.workspace.failed", WorkspaceFailed.class),
            Map.entry("dev.sluice.result.queued", AttemptQueued.class),
            Map.entry("dev.sluice.result.pending", AttemptPending.class),
            Map.entry("dev.sluice.result.build-needed", BuildNeeded.class),
            Map.entry("dev.sluice.result.started", AttemptStarted.class),
            Map.entry("dev.sluice.result.step", StepStarted.class),
            Map.entry("dev.sluice.result.finished", AttemptFinished.class),
            Map.entry("dev.sluice.result.collected", AttemptCollected.class),
            Map.entry("dev.sluice.result.toolchains", ResultEvent.ToolchainsProvided.class),
            Map.entry("dev.sluice.cluster.contacted", ClusterEvent.ClusterContacted.class),
            Map.entry("dev.sluice.cluster.cache", ClusterEvent.CacheListed.class),
            Map.entry("dev.sluice.log.chunk", LogChunk.class));
    private static final Map<Class<?>, String> TYPES =
            CLASSES.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

    private EventCodec() {}

    public static String typeOf(Event event) {
        return requireNonNull(TYPES.get(event.getClass()));
    }

    /** Throws {@link IllegalArgumentException}, with the cause, for an unknown type or data that does not fit it. */
    public static Event decode(String type, byte[] data) {
        Class<? extends Event> eventClass = CLASSES.get(type);
        if (eventClass == null) {
            throw new IllegalArgumentException("unknown event type " + type);
        }
        if (!RequestEvent.class.isAssignableFrom(eventClass)) {
            return Json.read(data, eventClass);
        }
        if (data.length > RequestEvent.MAX_BYTES) {
            throw new IllegalArgumentException(RequestEvent.TOO_LARGE);
        }
        return Json.readStrictly(data, eventClass);
    }
}
