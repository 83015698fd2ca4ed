package dev.sluice.scheduler.judge;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the job script found wrong with the cluster after a step failed: {@code out-of-memory}, or {@code lost [NODE]}.
 *
 * @param node the one that did not answer, if srun named it
 */
public record Trouble(Kind kind, Optional<String> node) {
    private static final Pattern LINE = Pattern.compile("out-of-memory|lost(?: ([\\w.-]{1,255}))?");

    public enum Kind {
        OUT_OF_MEMORY,
        NODE_LOST
    }

    static Trouble parse(String line) {
        Matcher words = LINE.matcher(line);
        if (!words.matches()) {
            throw new IllegalArgumentException("not a line of a record");
        }
        return new Trouble(
                line.startsWith("lost") ? Kind.NODE_LOST : Kind.OUT_OF_MEMORY, Optional.ofNullable(words.group(1)));
    }

    Verdict verdict() {
        return switch (kind) {
            case OUT_OF_MEMORY -> Verdict.OUT_OF_MEMORY;
            case NODE_LOST ->
                Verdict.infrastructure(
                        node.map(name -> "node " + name + " stopped answering")
                                .orElse("Slurm could not reach the job's nodes"),
                        true);
        };
    }
}
