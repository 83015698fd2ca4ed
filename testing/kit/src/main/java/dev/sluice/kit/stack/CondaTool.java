package dev.sluice.kit.stack;

import java.nio.file.Files;
import java.nio.file.Path;

/** A program that testing/run installs from conda-forge. */
public enum CondaTool {
    WEED("seaweedfs", "weed"),
    PSQL("postgresql", "psql"),
    COMPOSE("docker-compose", "docker-compose"),
    KUBECTL("kubernetes-client", "kubectl");

    private final String path;

    CondaTool(String pack, String program) {
        path = "/var/tmp/sluice-" + pack + "-" + System.getProperty("user.name") + "/bin/" + program;
    }

    public String path() {
        return path;
    }

    /** Where it is missing its tests are skipped, but with CI=true they fail. */
    public boolean isExpected() {
        return "true".equals(System.getenv("CI")) || Files.isExecutable(Path.of(path));
    }
}
