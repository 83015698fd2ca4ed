package dev.sluice.pipeline.expression;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The values of event, inputs, matrix and needs for one run or cell, and what it may spend on expressions. */
public record Bindings(Datum.Members roots, Budget budget) {
    static final String EVENT = "event";
    static final String INPUTS = "inputs";
    static final String MATRIX = "matrix";
    static final String NEEDS = "needs";

    /** Enough for what holds no expression. */
    public static Bindings none(Budget budget) {
        return new Bindings(new Datum.Members(Map.of()), budget);
    }

    public static Bindings of(EventFacts event, Datum.Members inputs, Budget budget) {
        return none(budget).with(EVENT, event.datum()).with(INPUTS, inputs);
    }

    public Bindings forCell(Datum.Members matrix, Budget run) {
        return new Bindings(roots, run.forCell()).with(MATRIX, matrix);
    }

    public Bindings withNeeds(Map<String, Need> needs) {
        Map<String, Datum> byJob = new TreeMap<>();
        needs.forEach((job, need) -> byJob.put(job, need.datum()));
        return with(NEEDS, new Datum.Members(byJob));
    }

    boolean hasNeeds() {
        return roots.members().containsKey(NEEDS);
    }

    private Bindings with(String name, Datum value) {
        Map<String, Datum> more = new HashMap<>(roots.members());
        more.put(name, value);
        return new Bindings(new Datum.Members(more), budget);
    }
}
