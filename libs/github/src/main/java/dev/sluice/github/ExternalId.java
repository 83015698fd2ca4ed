package dev.sluice.github;

import dev.sluice.events.RunId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ties a check to its run: RUN for the pipeline's check, RUN/JOB for a job's, and RUN:approval for the check that asks
 * for approval. That one is completed, and GitHub cannot reopen a check, so the pipeline's own comes after it.
 */
public record ExternalId(RunId run, Optional<String> job, boolean asksApproval) {
    private static final String APPROVAL = ":approval";
    private static final Pattern SHAPE = Pattern.compile("([0-9a-z]{12})(?:/(.+)|(" + APPROVAL + "))?");

    public static ExternalId ofPipeline(RunId run) {
        return new ExternalId(run, Optional.empty(), false);
    }

    public static ExternalId ofJob(RunId run, String job) {
        return new ExternalId(run, Optional.of(job), false);
    }

    public static ExternalId ofApproval(RunId run) {
        return new ExternalId(run, Optional.empty(), true);
    }

    public static Optional<ExternalId> parse(String text) {
        return Optional.of(SHAPE.matcher(text))
                .filter(Matcher::matches)
                .map(id ->
                        new ExternalId(new RunId(id.group(1)), Optional.ofNullable(id.group(2)), id.group(3) != null));
    }

    @Override
    public String toString() {
        return run + job.map(key -> "/" + key).orElse(asksApproval ? APPROVAL : "");
    }
}
