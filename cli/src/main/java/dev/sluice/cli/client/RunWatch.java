package dev.sluice.cli.client;

import dev.sluice.api.RunView;
import dev.sluice.cli.Failure;
import dev.sluice.events.RunId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Looks at a run again and again: often while it changes, and more seldom the longer it is quiet. */
public final class RunWatch {
    public static final long SHORTEST_PAUSE_MS = 20;

    private static final long LONGEST_PAUSE_MS = 1000;
    private static final Duration UNKNOWN_RUN_LIMIT = Duration.ofMinutes(2);

    private final Api api;
    private final RunId run;
    private Instant lastNews = Instant.now();
    private Optional<RunView> previous = Optional.empty();

    public RunWatch(Api api, RunId run) {
        this.api = api;
        this.run = run;
    }

    /** Waits for a run that is so new that the reporter does not know it. */
    public RunView look() throws InterruptedException {
        Optional<RunView> view = api.run(run);
        while (view.isEmpty()) {
            if (quiet().compareTo(UNKNOWN_RUN_LIMIT) > 0) {
                throw Failure.infrastructure("the reporter has not heard of run " + run);
            }
            pause();
            view = api.run(run);
        }
        if (!view.equals(previous)) {
            heardNews();
        }
        previous = view;
        return view.get();
    }

    public void heardNews() {
        lastNews = Instant.now();
    }

    public Duration quiet() {
        return Duration.between(lastNews, Instant.now());
    }

    public void pause() throws InterruptedException {
        Thread.sleep(Math.min(SHORTEST_PAUSE_MS + quiet().toMillis() / 20, LONGEST_PAUSE_MS));
    }
}
