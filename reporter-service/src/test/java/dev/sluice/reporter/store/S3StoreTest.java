package dev.sluice.reporter.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.messaging.Outage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf("dev.sluice.reporter.store.Seaweed#isExpected")
class S3StoreTest extends StoreContract {
    @TempDir
    static Path folder;

    private static Seaweed server;
    private static S3Store store;

    @BeforeAll
    static void start() throws IOException {
        server = new Seaweed(folder);
        server.createBucket();
        store = new S3Store(server.settings(Seaweed.SECRET));
    }

    @AfterAll
    static void stop() throws IOException {
        if (server != null) {
            server.stop();
        }
        if (store != null) {
            store.close();
        }
    }

    @Override
    Store store() {
        return store;
    }

    @Override
    boolean holdsAnything(String prefix) {
        return server.holdsAnything(prefix);
    }

    @Test
    void aWrongSecretIsAnOutageThatNamesTheBucketButNotTheSecret() throws IOException {
        try (S3Store stranger = new S3Store(server.settings("not-the-secret"))) {
            assertThatThrownBy(() -> stranger.put(run + "x", InputStream.nullInputStream()))
                    .matches(Outage::explains)
                    .hasMessageContainingAll("s3: bucket results", "403")
                    .hasMessageNotContaining("not-the-secret");
        }
    }

    @Test
    void theDoctorsTrialLeavesNothingAndFailsWithAWrongSecret() throws IOException {
        BucketTrial.run(server.settings(Seaweed.SECRET));

        assertThat(server.holdsAnything("doctor-")).isFalse();
        assertThatThrownBy(() -> BucketTrial.run(server.settings("not-the-secret")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("403");
    }
}
