package dev.sluice.provisioner.toolchain;

import java.io.IOException;
import java.util.Optional;

/** The tested tree, as far as it decides a built toolchain. */
@FunctionalInterface
public interface KeyFiles {
    /** Git's id of the file or folder. Empty if the tree has none by that path. */
    Optional<String> objectId(String path) throws IOException;
}
