package dev.sluice.yaml;

/**
 * Where a value stood, kept for faults that show only after its file has been read.
 *
 * @param path such as jobs.test.timeout; empty for the whole file
 */
public record Origin(String file, int line, int column, KeyPath path) {
    public Fault fault(String message) {
        String keys = path.toString();
        return new Fault(file, line, column, keys.isEmpty() ? message : keys + ": " + message);
    }
}
