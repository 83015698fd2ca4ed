package dev.sluice.reporter.logs.text;

import dev.sluice.api.AttemptDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one step, from {@code from} up to but without {@code to}.
 *
 * @param step absent for what comes before the first step
 */
public record Section(AttemptDetail.@Nullable Step step, long from, long to) {
    /** A step starts at the first heading with its name after the step before. One whose heading was cut out has no section. */
    public static List<Section> of(List<AttemptDetail.Step> steps, List<Mark> headings, long lines) {
        List<Section> sections = new ArrayList<>();
        AttemptDetail.Step open = null;
        long from = 1;
        int next = 0;
        for (AttemptDetail.Step step : steps) {
            String wanted = Mark.headingOf(step.name());
            for (int i = next; i < headings.size() && headings.get(i).line() <= lines; i++) {
                Mark mark = headings.get(i);
                if (wanted.equals(mark.heading())) {
                    if (mark.line() > from) {
                        sections.add(new Section(open, from, mark.line()));
                    }
                    open = step;
                    from = mark.line();
                    next = i + 1;
                    break;
                }
            }
        }
        if (from <= lines) {
            sections.add(new Section(open, from, lines + 1));
        }
        return sections;
    }

    /** The section that ends with the failing step's last lines. Where no step is to blame, that is the last. */
    public static Optional<Section> failing(List<Section> sections, @Nullable Integer failedStep) {
        return sections.stream()
                .filter(section -> failedStep == null || section.step == null || section.step.index() <= failedStep)
                .reduce((earlier, later) -> later);
    }
}
