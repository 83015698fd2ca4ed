package dev.sluice.messaging;

import dev.sluice.events.AttemptEvent;
import dev.sluice.events.Event;
import dev.sluice.events.ResultEvent;
import dev.sluice.events.RunId;
import dev.sluice.events.WorkspaceEvent;
import jakarta.inject.Singleton;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Logs the main turns of runs and attempts once they are committed, in their order. No line quotes a job's own text. */
@Singleton
public final class Journal {
    private static final Logger LOG = Logger.getLogger(Journal.class);

    private final TransactionSynchronizationRegistry registry;
    private final Transactions transactions;

    private record Line(LogScope scope, String text) {}

    /** One for each transaction, since its actions after a commit run last first. */
    private record Page(List<Line> lines) {
        void write() {
            lines.forEach(line -> line.scope().around(() -> LOG.info(line.text())));
        }
    }

    Journal(TransactionSynchronizationRegistry registry, Transactions transactions) {
        this.registry = registry;
        this.transactions = transactions;
    }

    /** Call it inside the transaction. */
    public void note(RunId run, String text) {
        add(new Line(LogScope.of(run), text));
    }

    void note(Event event) {
        describe(event).ifPresent(text -> add(new Line(LogScope.of(event), text)));
    }

    private void add(Line line) {
        Page page = (Page) registry.getResource(Page.class);
        if (page == null) {
            page = new Page(new ArrayList<>());
            registry.putResource(Page.class, page);
            transactions.afterCommit(page::write);
        }
        page.lines().add(line);
    }

    private static Optional<String> describe(Event event) {
        if (event instanceof AttemptEvent.AttemptRequested requested) {
            return Optional.of("Attempt requested on " + requested.spec().cluster());
        } else if (event instanceof AttemptEvent.CancelRequested) {
            return Optional.of("Attempt is to be cancelled");
        } else if (event instanceof WorkspaceEvent.WorkspaceReady ready) {
            return Optional.of("Workspace ready in " + ready.path());
        } else if (event instanceof WorkspaceEvent.WorkspaceCached) {
            return Optional.of("Toolchain is cached, and needs no job");
        } else if (event instanceof WorkspaceEvent.WorkspaceFailed failed) {
            return Optional.of("Workspace failed: " + failed.verdict().word());
        } else if (event instanceof ResultEvent.AttemptQueued queued) {
            return Optional.of(
                    "Attempt queued on " + queued.cluster() + (queued.job() == null ? "" : " as job " + queued.job()));
        } else if (event instanceof ResultEvent.AttemptStarted started) {
            return Optional.of("Attempt started on " + started.nodes());
        } else if (event instanceof ResultEvent.AttemptFinished finished) {
            return Optional.of("Attempt ended: " + finished.verdict().word());
        } else if (event instanceof ResultEvent.AttemptCollected) {
            return Optional.of("Attempt collected");
        }
        return Optional.empty();
    }
}
