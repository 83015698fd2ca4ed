package dev.sluice.scheduler.container;

import java.nio.file.Path;

/** A folder of the node, as a container sees it. */
record Mount(Path source, Path target, boolean readOnly) {
    /** @param text /PATH, /PATH:/INSIDE or /PATH:/INSIDE:ro */
    static Mount parse(String text) {
        String[] parts = text.split(":", -1);
        return new Mount(
                Path.of(parts[0]).normalize(),
                Path.of(parts[Math.min(1, parts.length - 1)]).normalize(),
                parts.length > 2 && parts[2].equals("ro"));
    }

    boolean isWithin(Mount wider) {
        return source.startsWith(wider.source) && (readOnly || !wider.readOnly);
    }

    /** All four runtimes take this form. */
    String argument() {
        return source + ":" + target + (readOnly ? ":ro" : "");
    }
}
