package dev.sluice.provisioner.toolchain;

import java.util.List;
import java.util.Map;

/** Where an attempt stands with its toolchains. */
public sealed interface Outcome {
    /** @param mounts the trees, as absolute paths on the cluster */
    record Ready(Map<String, String> env, List<String> mounts, Map<String, String> versions) implements Outcome {}

    /** {@link ToolchainsChanged} says when to ask again. Asking sooner does no harm. */
    record Held(String reason) implements Outcome {}

    /** The attempt is a build whose tree is there already, so it need not run. */
    record Cached() implements Outcome {}
}
