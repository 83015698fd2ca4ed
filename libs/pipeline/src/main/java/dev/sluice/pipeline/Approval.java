package dev.sluice.pipeline;

import dev.sluice.events.Trigger;
import dev.sluice.pipeline.trigger.Role;
import dev.sluice.yaml.Suggestion;
import dev.sluice.yaml.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Every run waits for somebody with this role, unless its trigger is excepted. */
public record Approval(Role role, Set<Trigger> except) {
    /** What cannot be read counts as the strictest choice, since an invalid file's policy is still consulted. */
    static Approval read(Value section) {
        int faultsBefore = section.faultCount();
        return section.object(approval -> new Approval(
                        approval.get("role").oneOf(Role.class).orElse(Role.WRITE),
                        Set.copyOf(approval.get("except").list(item -> item.as(Approval::trigger)))))
                .filter(approval -> section.faultCount() == faultsBefore)
                .orElse(new Approval(Role.ADMIN, Set.of()));
    }

    private static Trigger trigger(String word) {
        List<String> words = Arrays.stream(Trigger.values()).map(Trigger::word).toList();
        if (!words.contains(word)) {
            throw new IllegalArgumentException("unknown trigger " + Suggestion.describe(word, words));
        }
        return Trigger.valueOf(word.toUpperCase(Locale.ROOT));
    }
}
