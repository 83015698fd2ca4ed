package dev.sluice.reporter.logs.web;

import dev.sluice.api.AttemptDetail;
import dev.sluice.events.CellState;
import dev.sluice.events.LogChunk;
import dev.sluice.reporter.logs.Log;
import dev.sluice.reporter.logs.text.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the page needs to know of an attempt's logs but their lines.
 *
 * @param version changes when either log does
 * @param ended whether nothing more will come
 */
record Outline(String version, CellState state, boolean ended, long bytes, boolean binary, List<Fold> folds) {
    /**
     * @param key stays the same while the log grows
     * @param state absent for a step that is neither running nor to blame
     * @param wanted whether it opens by itself
     */
    record Fold(
            String key,
            String name,
            LogChunk.Part part,
            long from,
            long to,
            @Nullable CellState state,
            boolean wanted) {}

    static String versionOf(Log job, Log provision) {
        return provision.length() + "-" + job.length() + (job.complete() ? "-all" : "");
    }

    static Outline of(Log job, Log provision, List<Section> sections, CellState state, @Nullable Integer failedStep) {
        List<Fold> folds = new ArrayList<>();
        if (provision.length() > 0) {
            long to = provision.tally().lines() + 1;
            folds.add(new Fold("provision", "Provisioning", LogChunk.Part.PROVISION, 1, to, null, sections.isEmpty()));
        }
        boolean binary = job.tally().isBinary();
        Optional<Section> inFocus = Section.failing(sections, failedStep);
        for (Section section : sections) {
            AttemptDetail.Step step = section.step();
            boolean focused = inFocus.equals(Optional.of(section));
            boolean blamed =
                    state != CellState.PASSED && (failedStep == null || (step != null && step.index() == failedStep));
            folds.add(new Fold(
                    step == null ? "output" : "step-" + step.index(),
                    step == null ? "Output" : step.name(),
                    LogChunk.Part.JOB,
                    section.from(),
                    section.to(),
                    focused && blamed ? state : null,
                    focused && !binary));
        }
        return new Outline(
                versionOf(job, provision), state, state.isFinal() && job.complete(), job.length(), binary, folds);
    }
}
