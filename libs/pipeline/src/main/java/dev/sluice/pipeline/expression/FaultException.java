package dev.sluice.pipeline.expression;

import dev.sluice.yaml.Fault;
import dev.sluice.yaml.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Faults that show only once values are known. */
public final class FaultException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;

    public FaultException(List<Fault> faults) {
        super(faults.get(0).toString(), null, false, false);
        this.faults = faults;
    }

    public FaultException(Origin origin, @Nullable String message) {
        this(List.of(origin.fault(String.valueOf(message))));
    }

    public List<Fault> faults() {
        return faults;
    }
}
