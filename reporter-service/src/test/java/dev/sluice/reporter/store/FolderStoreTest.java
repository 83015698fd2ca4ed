package dev.sluice.reporter.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    Store store() {
        return new FolderStore(folder);
    }

    @Override
    boolean holdsAnything(String prefix) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.anyMatch(path -> (folder.relativize(path) + "/").startsWith(prefix));
        }
    }
}
