package dev.sluice.provisioner.download;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class BucketPageTest {
    @Test
    void aControlCharacterInADoctypeIsRefused() {
        assertThatThrownBy(
                        () -> BucketPage.read("<!DOCTYPE a [\1]><ListBucketResult/>", URI.create("https://dl.test/")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("no S3 listing");
    }
}
