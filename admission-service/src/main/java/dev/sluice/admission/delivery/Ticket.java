package dev.sluice.admission.delivery;

import dev.sluice.admission.intake.Request;
import dev.sluice.admission.trust.Principal;

/** A request that waits to be acted on, with whoever made it. */
record Ticket(Principal who, Request request) {}
