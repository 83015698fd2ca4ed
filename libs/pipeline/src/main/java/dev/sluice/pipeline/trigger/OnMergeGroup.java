package dev.sluice.pipeline.trigger;

import java.util.Map;

public record OnMergeGroup(NameFilter branches, Map<String, String> inputs) {
    public boolean takesBase(String branch) {
        return branches.takes(branch);
    }
}
