package dev.sluice.provisioner.download;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.events.Repository;
import dev.sluice.settings.Settings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedTest {
    private final Allowed allowed =
            new Allowed("acme/rocket", Optional.of(List.of(URI.create("https://example.org/pub/rocm"))));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://example.org/pub/rocm",
                "https://example.org/pub/rocm/?prefix=../x",
                "HTTPS://Example.ORG:443/pub/%72ocm/a%2Bb..tar",
                "https://example.org/pub/rocm/group%2Fproject/.hidden"
            })
    void whatLiesBelowAPlaceIsPermitted(String url) {
        assertThat(allowed.permits(URI.create(url))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://example.org/pub/rocm/a",
                "https://example.org:8443/pub/rocm/a",
                "https://example.org.test/pub/rocm/a",
                "https://example.org@other.test/pub/rocm/a",
                "https://user@example.org/pub/rocm/a",
                "https://example.org/pub/rocm-other/a",
                "https://example.org/pub",
                "https://example.org",
                "https://example.org/pub%2Frocm/a",
                "https://example.org//pub/rocm/a",
                "https://example.org/pub/rocm/../a",
                "https://example.org/pub/rocm/..",
                "https://example.org/pub/rocm/%2e%2E/a",
                "https://example.org/pub/rocm/..%2Fa",
                "https://example.org/pub/rocm/..%5Ca",
                "https://example.org/pub/rocm/%252e%252e/a",
                "https://example.org/pub/rocm/..;x/a",
                "https://example.org/pub/rocm/..%00/a",
                "file:///pub/rocm/a",
                "jar:https://example.org/pub/rocm/a!/b"
            })
    void allElseIsRefused(String url) {
        assertThat(allowed.permits(URI.create(url))).isFalse();
    }

    @Test
    void onlyALocalCheckoutNeedsNoListAndItTooIsKeptToHttp() {
        Settings none = new Settings(
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Map.of(),
                List.of(),
                Settings.DEFAULT_RETENTION,
                Optional.empty());
        URI url = URI.create("https://example.org/a");
        Allowed local = Allowed.of(none, new Repository("local/rocket", null));

        assertThat(Allowed.of(none, new Repository("acme/rocket", 1L)).permits(url))
                .isFalse();
        assertThat(local.permits(url)).isTrue();
        assertThat(local.permits(URI.create("file://localhost/a"))).isFalse();
    }
}
