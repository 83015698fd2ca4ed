package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.cli.Terminal;
import java.time.Clock;

/** Shows where a run stands while a command waits for it. */
public interface Progress extends AutoCloseable {
    static Progress onStandardOutput() {
        return Terminal.isLive() ? new LiveProgress(System.out, Clock.systemUTC()) : new PlainProgress(System.out);
    }

    void show(RunView run);

    /** Makes way for other output, until the next {@link #show}. */
    default void hide() {}

    @Override
    default void close() {
        hide();
    }
}
