package dev.sluice.pipeline.trigger;

import java.util.Map;
import java.util.Optional;

public record OnPullRequest(
        NameFilter branches, PathFilter paths, Optional<String> label, boolean drafts, Map<String, String> inputs) {
    public boolean takesBase(String branch) {
        return branches.takes(branch);
    }
}
