package dev.sluice.events;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the provisioner is to put on the cluster for an attempt, beyond a plain checkout.
 *
 * @param mergeInto the commit that the tested one is merged into
 * @param sparse the only folders and files to check out; empty for all
 * @param shared whether it works in its run's one tree
 * @param toolchains those that it uses and all that they need, each after what it needs
 * @param builds the last of those toolchains, if this attempt is its build
 */
public record Provision(
        @Nullable Sha mergeInto,
        boolean submodules,
        List<String> sparse,
        boolean shared,
        List<Toolchain> toolchains,
        @Nullable String builds,
        List<Download> downloads) {
    /**
     * The artifacts of an attempt that has been collected, to be unpacked into the workspace.
     *
     * @param cell the name of its cell
     * @param required whether it passed, so that its artifacts must be there
     */
    public record Download(AttemptId from, String cell, boolean required) {}

    public static final Provision PLAIN = new Provision(null, false, List.of(), false, List.of(), null, List.of());
}
