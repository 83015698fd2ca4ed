package dev.sluice.admission.recovery;

import dev.sluice.github.HookDelivery;
import java.util.Set;

/** Tells from a delivery's entry in the list whether its payload is worth a call. Most echo Sluice's own writes. */
final class Relevance {
    private Relevance() {}

    static boolean mayAskForSomething(HookDelivery delivery) {
        Set<String> actions = switch (delivery.event()) {
            case "pull_request" ->
                Set.of(
                        "opened",
                        "synchronize",
                        "reopened",
                        "closed",
                        "ready_for_review",
                        "edited",
                        "labeled",
                        "unlabeled");
            case "issue_comment" -> Set.of("created");
            case "merge_group" -> Set.of("checks_requested", "destroyed");
            case "check_run" -> Set.of("rerequested", "requested_action");
            case "check_suite" -> Set.of("rerequested");
            default -> Set.of();
        };
        return delivery.action() == null ? delivery.event().equals("push") : actions.contains(delivery.action());
    }
}
