package dev.sluice.e2e.deployed;

import dev.sluice.kit.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** A folder in which deploy/make-secrets has run. */
record ConfigFolder(Path parent) {
    static ConfigFolder makeIn(Path parent) throws IOException {
        Call.in(parent, Checkout.resolve("deploy/make-secrets").toString()).clean();
        return new ConfigFolder(parent);
    }

    Path resolve(String path) {
        return parent.resolve("config").resolve(path);
    }

    Path passwordFile() {
        return parent.resolve(".env");
    }

    Map<String, String> passwords() throws IOException {
        return Files.readAllLines(passwordFile()).stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
