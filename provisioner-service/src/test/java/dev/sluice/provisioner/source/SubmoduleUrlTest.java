package dev.sluice.provisioner.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmoduleUrlTest {
    @ParameterizedTest
    @CsvSource({
        "../lib.git, acme/lib",
        "../lib/, acme/lib",
        "./../../other/lib, other/lib",
        "https://github.com/other/lib, other/lib",
        "https://someone:secret@GitHub.com:443/other/lib.git/, other/lib",
        "git@github.com:other/lib.js.git, other/lib.js",
        "ssh://git@github.com/other/lib.git, other/lib"
    })
    void everyUsualFormNamesARepository(String url, String expected) {
        assertThat(SubmoduleUrl.repository(url, "acme/app", "github.com")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "https://someone:secret@example.org/other/lib, is on example.org",
        "https://github.com@example.org/other/lib, is on example.org",
        "git@github.com.example.org:other/lib, is on github.com.example.org",
        "https://github.com/other/../lib, names no repository",
        "../../../other/lib, names no repository",
        "./lib, names no repository",
        "file:///srv/lib, names no repository",
        "/srv/lib, names no repository",
        "'', names no repository"
    })
    void anyOtherIsRefusedWithoutQuotingAPassword(String url, String reason) {
        assertThatThrownBy(() -> SubmoduleUrl.repository(url, "acme/app", "github.com"))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret");
    }
}
