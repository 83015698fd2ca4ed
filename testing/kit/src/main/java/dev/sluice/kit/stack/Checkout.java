package dev.sluice.kit.stack;

import java.nio.file.Path;

/** The checkout whose tests or benchmarks are running. */
public final class Checkout {
    private Checkout() {}

    public static Path resolve(String path) {
        return Path.of(System.getProperty("sluice.checkout", "."))
                .toAbsolutePath()
                .normalize()
                .resolve(path);
    }
}
