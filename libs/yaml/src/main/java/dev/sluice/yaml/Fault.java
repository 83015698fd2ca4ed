package dev.sluice.yaml;

/** Something wrong at a place in a file. Lines and columns count from 1. */
public record Fault(String file, int line, int column, String message) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column + ": " + message;
    }
}
