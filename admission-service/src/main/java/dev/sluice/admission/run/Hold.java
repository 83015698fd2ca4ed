package dev.sluice.admission.run;

import dev.sluice.pipeline.trigger.Role;

/**
 * What keeps a run waiting for approval.
 *
 * @param role the least that its approver needs
 * @param perRun false if an approval of the commit will do; true if this very run needs one
 */
public record Hold(Role role, boolean perRun) {}
