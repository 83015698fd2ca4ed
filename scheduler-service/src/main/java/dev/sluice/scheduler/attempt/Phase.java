package dev.sluice.scheduler.attempt;

/** An attempt moves down this list, and may skip. Only an unclear one goes back, once it is found to have no job. */
public enum Phase {
    /** For its spec or its workspace. */
    WAITING,
    /** To be launched. After a crash it may have been, which its folder on the cluster then shows. */
    READY,
    /** A launch was tried, and may have made a job. */
    UNCLEAR,
    LAUNCHED,
    /** It has its verdict. The job may still hold nodes, and the log may have more. */
    JUDGED,
    /** Only its folder is left to remove. */
    COLLECTED,
    /** The row stays, so that a repeated request starts nothing. */
    CLOSED
}
