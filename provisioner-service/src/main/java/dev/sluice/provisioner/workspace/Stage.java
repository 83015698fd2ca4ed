package dev.sluice.provisioner.workspace;

import java.util.List;

/** Where a workspace stands. It never goes back to an earlier stage. */
enum Stage {
    PREPARING,
    READY,
    /** Its attempt is a build that need not run. */
    CACHED,
    FAILED,
    CANCELLED,
    /** Its job failed and was collected, and its files stay for the cluster's keep-failed. */
    KEPT,
    /** Its files are still to be removed. */
    RELEASED,
    /** Remembered, so that a late request cannot bring the workspace back. */
    REMOVED;

    /** Those in which a job may still use the files. */
    static final List<Stage> LEASED = List.of(PREPARING, READY, CACHED, FAILED, CANCELLED);

    boolean isLeased() {
        return LEASED.contains(this);
    }
}
