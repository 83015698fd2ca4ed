package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.settings.SshSettings;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalHelperTest extends HelperContract {
    @TempDir
    Path home;

    @Override
    Optional<SshSettings> ssh() {
        return Optional.empty();
    }

    @Override
    Path home() {
        return home;
    }

    @Test
    void theServicesEnvironmentStaysBehind() {
        assertThat(System.getenv()).containsKey("SLUICE_TEST_PASSWORD");
        assertThat(call("environment").stdout()).contains("PATH=").doesNotContain("SLUICE_TEST_PASSWORD");
    }
}
