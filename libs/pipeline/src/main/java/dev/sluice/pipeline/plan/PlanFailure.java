package dev.sluice.pipeline.plan;

import dev.sluice.yaml.Fault;
import java.util.List;
import java.util.stream.Collectors;

/** A valid pipeline cannot be planned with this event, these inputs and this filter. */
public final class PlanFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;

    PlanFailure(List<Fault> faults) {
        super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
        this.faults = faults;
    }

    public List<Fault> faults() {
        return faults;
    }
}
