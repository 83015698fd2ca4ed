package dev.sluice.pipeline.plan;

import dev.sluice.events.RunId;
import java.util.Optional;

/**
 * Artifacts that a cell starts with.
 *
 * @param cell the name of the one cell of that job to take them from; empty for all
 * @param run empty for the cell's own run
 */
public record Download(String job, Optional<String> cell, Optional<RunId> run) {
    public boolean takes(String cellName) {
        return cell.map(cellName::equals).orElse(true);
    }
}
