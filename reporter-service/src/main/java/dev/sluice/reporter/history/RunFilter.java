package dev.sluice.reporter.history;

import dev.sluice.events.RunId;
import dev.sluice.events.Sha;
import dev.sluice.settings.RepositoryPattern;
import java.util.List;
import java.util.Optional;

/**
 * @param visible the repositories that the asker may see; empty for all
 * @param before only runs older than this one
 */
public record RunFilter(
        List<RepositoryPattern> visible,
        Optional<String> repository,
        Optional<Sha> sha,
        Optional<Integer> pr,
        Optional<RunId> before) {}
