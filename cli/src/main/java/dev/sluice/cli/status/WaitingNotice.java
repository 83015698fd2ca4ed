package dev.sluice.cli.status;

import dev.sluice.api.RunView;
import dev.sluice.cli.Terminal;
import dev.sluice.events.RunState;
import java.util.Optional;

/** Says on standard error what a run that has not begun waits for, and nothing else. */
public final class WaitingNotice implements Progress {
    private Optional<String> shown = Optional.empty();

    @Override
    public void show(RunView run) {
        Optional<String> notice = of(run);
        if (!notice.equals(shown)) {
            notice.ifPresent(System.err::println);
        }
        shown = notice;
    }

    static Optional<String> of(RunView run) {
        if (run.state() != RunState.WAITING) {
            return Optional.empty();
        }
        String cause = run.approvalRole() == null
                ? " waits for its turn" + (run.reason() == null ? "" : ": " + run.reason())
                : " waits for approval: `sluice approve " + run.id()
                        + "` with an admin token, or the button on its check with the role " + run.approvalRole();
        return Optional.of(Terminal.plain("Run " + run.id() + cause));
    }
}
