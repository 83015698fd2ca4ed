package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.github.GitHubFailure.TryLater;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ErrorReplyTest {
    private static final Instant NOW = Instant.parse("2027-01-04T12:00:00Z");

    static Stream<Arguments> limits() {
        String inTenMinutes = Long.toString(NOW.getEpochSecond() + 600);
        return Stream.of(
                arguments(
                        "an exhausted quota lasts until its reset",
                        403,
                        Map.of("x-ratelimit-remaining", "0", "x-ratelimit-reset", inTenMinutes),
                        "",
                        600),
                arguments(
                        "Retry-After wins over the reset",
                        429,
                        Map.of("retry-after", "7", "x-ratelimit-remaining", "0", "x-ratelimit-reset", inTenMinutes),
                        "",
                        7),
                arguments(
                        "Retry-After may be a date",
                        403,
                        Map.of("retry-after", "Mon, 4 Jan 2027 12:00:30 GMT"),
                        "",
                        30),
                arguments(
                        "a secondary limit lasts a minute, whatever the quota's reset",
                        403,
                        Map.of("x-ratelimit-remaining", "9", "x-ratelimit-reset", inTenMinutes),
                        "a secondary rate limit",
                        60),
                arguments("an unreadable Retry-After means a minute", 429, Map.of("retry-after", "soon"), "", 60),
                arguments(
                        "a reset in the past still means a second",
                        403,
                        Map.of("x-ratelimit-remaining", "0", "x-ratelimit-reset", "5"),
                        "",
                        1),
                arguments("no limit lasts over an hour", 429, Map.of("retry-after", "999999"), "", 3600));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void limits(String name, int status, Map<String, String> headers, String body, int seconds) {
        assertThat(failure(status, headers, body)).isInstanceOfSatisfying(TryLater.class, later -> {
            assertThat(later.rateLimited()).isTrue();
            assertThat(later.notBefore()).isEqualTo(NOW.plusSeconds(seconds));
        });
    }

    @ParameterizedTest(name = "{0} is {1}")
    @CsvSource({
        "401, Refused",
        "403, Refused",
        "422, Refused",
        "404, NotFound",
        "410, NotFound",
        "500, TryLater",
        "503, TryLater"
    })
    void otherErrors(int status, String kind) {
        GitHubFailure failure = failure(status, Map.of("x-ratelimit-remaining", "4000"), "{\"message\":\n\"why\"}");
        assertThat(failure.getClass().getSimpleName()).isEqualTo(kind);
        assertThat(failure).hasMessage("GitHub answered " + status + " when asked to jump: {\"message\": \"why\"}");
    }

    private static GitHubFailure failure(int status, Map<String, String> headers, String body) {
        return new ErrorReply(status, name -> Optional.ofNullable(headers.get(name)), body).failure("jump", NOW);
    }
}
