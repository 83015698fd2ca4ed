package dev.sluice.scheduler;

import dev.sluice.events.Step;
import dev.sluice.events.StepKind;
import dev.sluice.events.When;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

public final class Steps {
    private Steps() {}

    /** @param keys a pipeline's, with spaces between them, such as {@code kind=build keep-going timeout=1 env=A} */
    public static Step step(String keys, String run) {
        Map<String, String> set = new HashMap<>();
        for (String key : keys.split(" ", -1)) {
            String[] pair = key.split("=", 2);
            set.put(pair[0], pair[pair.length - 1]);
        }
        return new Step(
                "A step",
                StepKind.valueOf(set.getOrDefault("kind", "test").toUpperCase(Locale.ROOT)),
                run,
                When.valueOf(set.getOrDefault("when", "success").toUpperCase(Locale.ROOT)),
                set.containsKey("keep-going"),
                set.containsKey("continue-on-error"),
                set.containsKey("env") ? Map.of(set.get("env"), "step") : Map.of(),
                set.get("working-directory"),
                seconds(set.get("timeout")),
                seconds(set.get("silence-timeout")),
                set.containsKey("srun") ? List.of(set.get("srun")) : null,
                !set.containsKey("container"));
    }

    private static Duration seconds(String text) {
        return text == null ? null : Duration.ofSeconds(Long.parseLong(text));
    }
}
