package dev.sluice.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitHubSiteTest {
    @ParameterizedTest
    @CsvSource({
        "https://GitHub.com/, https://api.github.com",
        "https://acme.ghe.com, https://api.acme.ghe.com",
        "https://git.example.org:8443, https://git.example.org:8443/api/v3"
    })
    void theAddressOfTheApiFollowsFromThatOfTheSite(String web, String api) {
        assertThat(GitHubSite.at(web).api()).hasToString(api);
    }
}
