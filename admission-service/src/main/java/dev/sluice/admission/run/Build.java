package dev.sluice.admission.run;

import java.util.Set;
import java.util.TreeSet;

/**
 * A toolchain that the provisioner found missing on a cluster. It gets a cell of its own, after the planned ones.
 *
 * @param askers the cells that wait for it
 */
record Build(String toolchain, String cluster, Set<Integer> askers) {
    /** No job's key holds a space. */
    String key() {
        return "toolchain " + toolchain + " on " + cluster;
    }

    Build askedBy(int cell) {
        Set<Integer> more = new TreeSet<>(askers);
        more.add(cell);
        return new Build(toolchain, cluster, more);
    }

    Build answered() {
        return new Build(toolchain, cluster, Set.of());
    }
}
