package dev.sluice.admission.intake;

import dev.sluice.events.Repository;

/** A CDI event, fired inside the transaction that admits a push. */
public record DefaultBranchMoved(Repository repository) {}
