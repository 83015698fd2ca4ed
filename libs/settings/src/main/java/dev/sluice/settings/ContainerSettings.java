package dev.sluice.settings;

import java.util.List;

/** How a cluster runs containers. Its mounts and options come before a job's own. */
public record ContainerSettings(Runtime runtime, List<String> mounts, List<String> options) {
    @SuppressWarnings("JavaLangClash") // It is the setting's name, and is only used qualified.
    public enum Runtime {
        APPTAINER,
        PYXIS,
        DOCKER,
        PODMAN
    }
}
