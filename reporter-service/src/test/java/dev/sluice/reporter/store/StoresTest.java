package dev.sluice.reporter.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.service.DataFolder;
import dev.sluice.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoresTest {
    @Test
    void aReporterWithNoBucketAndNoFolderToWriteToDoesNotStart(@TempDir Path folder) throws IOException {
        Settings settings = new Settings(
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Map.of(),
                List.of(),
                Settings.DEFAULT_RETENTION,
                Optional.empty());
        Path unusable = Files.createFile(folder.resolve("data"));

        assertThatThrownBy(() -> new Stores().store(settings, new DataFolder(unusable)))
                .hasMessageContainingAll(unusable.toString(), "s3");
    }
}
