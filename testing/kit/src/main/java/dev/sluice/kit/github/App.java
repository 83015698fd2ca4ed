package dev.sluice.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The App's key, webhook secret and installation tokens. */
final class App {
    static final String LOGIN = "sluice[bot]";
    static final Map<String, Level> PERMISSIONS = Map.of(
            "checks",
            Level.WRITE,
            "contents",
            Level.READ,
            "pull_requests",
            Level.WRITE,
            "issues",
            Level.READ,
            "metadata",
            Level.READ,
            "merge_queues",
            Level.READ);
    /** An RSA key in PKCS#8 is its PKCS#1 form behind a header of this length. */
    private static final int PKCS8_HEADER = 26;

    volatile String webhookSecret = UUID.randomUUID().toString();
    volatile String webhookUrl = "https://ci.example.org/webhooks/github";
    volatile String owner = "operator";
    volatile List<String> events = List.of("pull_request", "issue_comment", "push", "merge_group");
    volatile Map<String, Level> permissions = PERMISSIONS;

    /** Installations keep their permissions until their owners accept new ones. */
    volatile Map<String, Level> accepted = PERMISSIONS;

    private volatile KeyPair keys = newKeys();
    private final Map<String, Grant> tokens = new ConcurrentHashMap<>();

    enum Level {
        READ,
        WRITE
    }

    record Grant(List<HostedRepository> repositories, Map<String, Level> permissions, Instant expiresAt) {
        boolean allows(String permission, Level wanted) {
            return includes(permissions, permission, wanted) || permission.equals("metadata");
        }
    }

    void rotate() {
        webhookSecret = UUID.randomUUID().toString();
        keys = newKeys();
    }

    private static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean includes(Map<String, Level> permissions, String permission, Level wanted) {
        Level held = permissions.get(permission);
        return held == wanted || held == Level.WRITE;
    }

    String pkcs1Pem() {
        byte[] pkcs8 = keys.getPrivate().getEncoded();
        return "-----BEGIN RSA PRIVATE KEY-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'})
                        .encodeToString(Arrays.copyOfRange(pkcs8, PKCS8_HEADER, pkcs8.length))
                + "\n-----END RSA PRIVATE KEY-----\n";
    }

    void verifyJwt(String jwt) {
        JsonNode claims =
                signedClaims(jwt).orElseThrow(() -> new ApiError(401, "A JSON web token could not be decoded"));
        long now = Instant.now().getEpochSecond();
        if (claims.path("iss").asLong() != StandInGitHub.APP_ID) {
            throw new ApiError(401, "'Issuer' claim ('iss') must be the App's id");
        }
        if (!claims.path("iat").isIntegralNumber() || claims.path("iat").asLong() > now) {
            throw new ApiError(401, "'Issued at' claim ('iat') must be a time in the past");
        }
        long expires = claims.path("exp").asLong();
        if (expires <= now || expires > now + 600) {
            throw new ApiError(401, "'Expiration time' claim ('exp') must be within the next ten minutes");
        }
    }

    /** In the long form, with dots and hyphens, that GitHub has used since 2026. */
    String issue(Grant grant) {
        byte[] random = new byte[380];
        new SecureRandom().nextBytes(random);
        String token = "ghs_" + StandInGitHub.APP_ID + "_e30."
                + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
        tokens.put(token, grant);
        return token;
    }

    Grant grantOf(String token) {
        Grant grant = tokens.get(token);
        if (grant == null || grant.expiresAt().isBefore(Instant.now())) {
            throw new ApiError(401, "Bad credentials");
        }
        return grant;
    }

    void revokeTokens() {
        tokens.clear();
    }

    String signWebhook(String body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(webhookSecret.getBytes(UTF_8), mac.getAlgorithm()));
            return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Optional<JsonNode> signedClaims(String jwt) {
        String[] parts = jwt.split("\\.", -1);
        if (parts.length != 3) {
            return Optional.empty();
        }
        Base64.Decoder base64 = Base64.getUrlDecoder();
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(keys.getPublic());
            signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            boolean genuine = signature.verify(base64.decode(parts[2]))
                    && Shapes.JSON
                            .readTree(base64.decode(parts[0]))
                            .path("alg")
                            .asText()
                            .equals("RS256");
            return genuine ? Optional.of(Shapes.JSON.readTree(base64.decode(parts[1]))) : Optional.empty();
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
