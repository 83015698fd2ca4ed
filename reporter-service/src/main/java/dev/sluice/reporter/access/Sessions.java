package dev.sluice.reporter.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.service.Tokens;
import dev.sluice.settings.ApiToken;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A session is its end and a signature over that and a token's secret, so it lasts only while that secret is a token's. */
@Singleton
final class Sessions {
    static final Duration LIFETIME = Duration.ofDays(14);

    private static final Pattern SHAPE = Pattern.compile("(\\d{1,12})\\.([\\w-]{1,64})");

    private final Tokens tokens;
    private final Signer signer;
    private final Clock clock;

    Sessions(Tokens tokens, Signer signer, Clock clock) {
        this.tokens = tokens;
        this.signer = signer;
        this.clock = clock;
    }

    /** Empty if this is no token. */
    Optional<String> begin(String given) {
        long end = clock.instant().plus(LIFETIME).getEpochSecond();
        return tokens.find(secret -> MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8)))
                .map(token -> end + "." + signer.sign(statement(end, given)));
    }

    Optional<ApiToken> tokenOf(String session) {
        Matcher parts = SHAPE.matcher(session);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long end = Long.parseLong(parts.group(1));
        return end < clock.instant().getEpochSecond()
                ? Optional.empty()
                : tokens.find(secret -> signer.hasSigned(statement(end, secret), parts.group(2)));
    }

    private static String statement(long end, String secret) {
        return "session " + end + " " + secret;
    }
}
