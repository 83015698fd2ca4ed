package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.settings.SecretFile;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Tells whether a webhook's body was signed with the App's secret. */
public final class WebhookSignature {
    public static final String HEADER = "X-Hub-Signature-256";
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec secret;

    /** Throws {@link InvalidSettings} if the file cannot be read or is empty. */
    public WebhookSignature(SecretFile secret) {
        this.secret = new SecretKeySpec(secret.read().getBytes(UTF_8), ALGORITHM);
    }

    public boolean matches(byte[] body, @Nullable String header) {
        return header != null && MessageDigest.isEqual(sign(body).getBytes(UTF_8), header.getBytes(UTF_8));
    }

    private String sign(byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
