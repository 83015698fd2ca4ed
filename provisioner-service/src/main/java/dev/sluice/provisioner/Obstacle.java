package dev.sluice.provisioner;

import dev.sluice.events.CellState;
import java.time.Instant;

/** Why a workspace could not be made or removed, in words for whoever reads the run. */
public final class Obstacle extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_REASON = 2_000;

    public enum Outlook {
        /** An outage. It is waited out for a while. */
        PASSING,
        /** It may be an outage, but more often takes an operator. It is waited out briefly. */
        DOUBTFUL,
        /** No other attempt would fare better. */
        LASTING
    }

    private final Outlook outlook;
    private final String reason;
    private final Instant notBefore;
    private final CellState verdict;

    public Obstacle(Outlook outlook, String reason) {
        this(outlook, reason, Instant.EPOCH);
    }

    public Obstacle(Outlook outlook, String reason, Instant notBefore) {
        this(outlook, reason, notBefore, CellState.INFRA_ERROR);
    }

    /** A fault that the author of the change has to mend. */
    public static Obstacle inTheCode(String reason) {
        return new Obstacle(Outlook.LASTING, reason, Instant.EPOCH, CellState.BUILD_FAILED);
    }

    private Obstacle(Outlook outlook, String reason, Instant notBefore, CellState verdict) {
        super(reason, null, false, false);
        this.verdict = verdict;
        this.outlook = outlook;
        // Part of a reason may come from a cluster, and PostgreSQL stores no NUL.
        this.reason = reason.substring(0, Math.min(reason.length(), MAX_REASON)).replace('\0', ' ');
        this.notBefore = notBefore;
    }

    public Outlook outlook() {
        return outlook;
    }

    public CellState verdict() {
        return verdict;
    }

    public String reason() {
        return reason;
    }

    /** When a rate limit ends. */
    public Instant notBefore() {
        return notBefore;
    }
}
