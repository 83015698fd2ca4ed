package dev.sluice.provisioner.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class HtmlPageTest {
    @Test
    void aMillionTagsThatStayOpenAreReadAndMoreAreRefused() throws IOException {
        URI index = URI.create("https://dl.test/");
        String page = "<a href=a.tar>" + "<b>".repeat(999_999);
        assertThat(HtmlPage.read(page, index).files()).hasSize(1);
        assertThatThrownBy(() -> HtmlPage.read(page + "<b>", index)).hasMessageContaining("limit of 1,000,000 tags");
    }

    @Test
    void aLongNameOfDottedCapitalsIsPassedOverAndALinkKeepsThem() throws IOException {
        String page = "<" + "İ".repeat(500_000) + "><a href=İΣ/a.tar>";
        assertThat(HtmlPage.read(page, URI.create("https://dl.test/")).files())
                .singleElement()
                .satisfies(file -> assertThat(file.uri().getPath()).isEqualTo("/İΣ/a.tar"));
    }
}
