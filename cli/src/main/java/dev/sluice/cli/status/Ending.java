package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.cli.client.Api;
import dev.sluice.cli.client.RunWatch;
import dev.sluice.events.RunId;

/** Waits for the end of a run, without its logs. */
public final class Ending {

    private Ending() {}

    /** Its results are complete, since every job has been collected. */
    public static Results await(Api api, RunId run, Progress progress) throws InterruptedException {
        RunWatch watch = new RunWatch(api, run);
        try (progress) {
            RunView view = watch.look();
            progress.show(view);
            while (!view.state().isFinal()) {
                watch.pause();
                view = watch.look();
                progress.show(view);
            }
        }
        return Uploads.await(api, run, Uploads.LIMIT);
    }
}
