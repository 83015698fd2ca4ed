package dev.sluice.provisioner.toolchain;

import dev.sluice.events.Toolchain;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A toolchain as jobs see it.
 *
 * @param entry its entry's id, unless it is preinstalled
 */
record Tree(
        String name, String version, String path, @Nullable String entry) {
    static Map<String, String> variables(Collection<Tree> trees) {
        Map<String, String> variables = new TreeMap<>();
        for (Tree tree : trees) {
            variables.put(Toolchain.variablePrefix(tree.name) + "_PATH", tree.path);
            variables.put(Toolchain.variablePrefix(tree.name) + "_VERSION", tree.version);
        }
        return variables;
    }

    /** What its own build and scripts see. */
    Map<String, String> variablesAbove(Collection<Tree> needs) {
        Map<String, String> variables = variables(needs);
        variables.putAll(variables(List.of(this)));
        variables.put("SLUICE_PREFIX", path);
        return variables;
    }
}
