package dev.sluice.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An entry of the merge queue. */
public record HostedMergeGroup(HostedRepository repository, String ref, String head, String baseRef, String base) {
    public Webhook checksRequested() {
        return webhook(Shapes.object().put("action", "checks_requested"));
    }

    /** Deletes its branch, and gives the delivery that says so. */
    public Webhook destroy() {
        repository.deleteRef(ref);
        return webhook(Shapes.object().put("action", "destroyed").put("reason", "dequeued"));
    }

    private Webhook webhook(ObjectNode payload) {
        payload.putObject("merge_group")
                .put("head_ref", ref)
                .put("head_sha", head)
                .put("base_ref", baseRef)
                .put("base_sha", base);
        return repository.webhook("merge_group", HostedRepository.MAINTAINER, payload);
    }
}
