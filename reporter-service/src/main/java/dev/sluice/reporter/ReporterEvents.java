package dev.sluice.reporter;

import dev.sluice.events.ClusterEvent;
import dev.sluice.events.Event;
import dev.sluice.events.LogChunk;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunEvent;
import dev.sluice.messaging.EventHandler;
import dev.sluice.reporter.clusters.ClusterStates;
import dev.sluice.reporter.history.Recorder;
import dev.sluice.reporter.logs.Excerpter;
import dev.sluice.reporter.logs.LogIntake;
import dev.sluice.reporter.publish.Publisher;
import dev.sluice.reporter.publish.Replies;
import dev.sluice.reporter.retention.KeptRuns;
import jakarta.inject.Singleton;

/** Records what the other services say, and notes when GitHub has to hear of it. */
@Singleton
final class ReporterEvents implements EventHandler {
    private final KeptRuns kept;
    private final Recorder recorder;
    private final LogIntake logs;
    private final Excerpter excerpter;
    private final Publisher publisher;
    private final Replies replies;
    private final ClusterStates clusters;

    ReporterEvents(
            KeptRuns kept,
            Recorder recorder,
            LogIntake logs,
            Excerpter excerpter,
            Publisher publisher,
            Replies replies,
            ClusterStates clusters) {
        this.clusters = clusters;
        this.kept = kept;
        this.recorder = recorder;
        this.logs = logs;
        this.excerpter = excerpter;
        this.publisher = publisher;
        this.replies = replies;
    }

    @Override
    public void handle(Event event) {
        if (!kept.keepRunOf(event)) {
            return;
        }
        if (event instanceof RunEvent.RunChanged change) {
            recorder.record(change);
            publisher.request(change.run(), change.state().isFinal());
        } else if (event instanceof RunEvent.Replied reply) {
            replies.request(reply);
        } else if (event instanceof ResultEvent result) {
            recorder.record(result).ifPresent(run -> publisher.request(run, false));
            if (result instanceof ResultEvent.AttemptFinished finished) {
                excerpter.finished(finished);
            }
        } else if (event instanceof ClusterEvent news) {
            clusters.record(news);
        } else if (event instanceof LogChunk chunk) {
            logs.store(chunk);
        }
    }
}
