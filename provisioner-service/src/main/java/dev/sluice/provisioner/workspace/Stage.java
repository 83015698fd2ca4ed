package dev.sluice.provisioner.workspace;

/** Where a workspace stands. It never goes back to an earlier stage. */
enum Stage {
    PREPARING,
    READY,
    FAILED,
    CANCELLED,
    /** Its attempt was collected, and its files are still to be removed. */
    RELEASED,
    /** Remembered, so that a late request cannot bring the workspace back. */
    REMOVED
}
