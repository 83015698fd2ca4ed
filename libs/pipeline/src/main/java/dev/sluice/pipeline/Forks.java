package dev.sluice.pipeline;

import dev.sluice.pipeline.trigger.Role;
import dev.sluice.yaml.Value;

/** Whether code from a fork may run, and who may approve it. */
public record Forks(boolean allowed, Role role) {
    private enum Policy {
        APPROVE,
        NEVER
    }

    /** What cannot be read counts as the strictest choice, since an invalid file's policy is still consulted. */
    static Forks read(Value section) {
        int faultsBefore = section.faultCount();
        return section.object(forks -> new Forks(
                        forks.get("policy").oneOf(Policy.class).orElse(Policy.APPROVE) == Policy.APPROVE,
                        forks.get("role").oneOf(Role.class).orElse(Role.WRITE)))
                .filter(forks -> section.faultCount() == faultsBefore)
                .orElse(new Forks(false, Role.ADMIN));
    }
}
