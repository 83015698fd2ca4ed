package dev.sluice.pipeline.expression;

/** What sort of value a name stands for. */
public enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    LIST,
    /** A list of text. */
    TEXTS,
    /** A map whose keys are known. */
    MAP,
    /** A map from any key to text. */
    TEXT_MAP,
    /** Not known until the run is planned, or not the same in each cell. */
    ANY
}
