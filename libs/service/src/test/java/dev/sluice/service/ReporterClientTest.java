package dev.sluice.service;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ReporterClientTest {
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anUploadToAFrozenReporterFails(@TempDir Path folder) throws IOException {
        try (ServerSocket frozen = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ReporterClient client = new ReporterClient(
                    Optional.of(URI.create("http://127.0.0.1:" + frozen.getLocalPort())),
                    Duration.ofMillis(300),
                    new ServiceToken(Optional.of(Files.writeString(folder.resolve("token"), "secret"))));
            byte[] megabyte = new byte[1 << 20];

            assertThatThrownBy(() -> client.putTests(new AttemptId(RunId.random(), 0, 1), out -> {
                        for (int count = 0; count < 1_000; count++) {
                            out.write(megabyte);
                        }
                    }))
                    .isInstanceOf(IOException.class);
        }
    }
}
