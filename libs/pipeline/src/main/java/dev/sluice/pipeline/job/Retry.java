package dev.sluice.pipeline.job;

import dev.sluice.pipeline.expression.Variables;
import dev.sluice.yaml.Scalars;
import dev.sluice.yaml.Value;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A job's retry: map.
 *
 * @param onOutput texts that turn a failure whose log holds one into an infrastructure error
 */
public record Retry(int infrastructure, List<String> onOutput) {
    private static final Retry DEFAULT = new Retry(2, List.of());
    private static final int MAX_RETRIES = 10;
    private static final int MAX_TEXTS = 20;
    private static final Pattern TEXT = Pattern.compile("(?=.*\\S)[^\\r\\n]{1,200}");

    static Retry read(Value section) {
        return section.object(retry -> {
                    List<String> texts = retry.get("on-output")
                            .list(item -> item.as(text -> Scalars.matching(
                                    Variables.literal(text), TEXT, "one line of up to 200 characters")));
                    if (texts.size() > MAX_TEXTS) {
                        retry.get("on-output").fault("more than the limit of " + MAX_TEXTS + " texts");
                    }
                    return new Retry(
                            retry.get("infrastructure").integer(0, MAX_RETRIES).orElse(DEFAULT.infrastructure), texts);
                })
                .orElse(DEFAULT);
    }
}
