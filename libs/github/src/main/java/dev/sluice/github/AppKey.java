package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.Json;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The App's private key, which signs the JWT that buys installation tokens. */
final class AppKey {
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END ");
    private static final byte[] VERSION_AND_RSA = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");
    private static final short SEQUENCE = 0x3082;
    private static final short OCTET_STRING = 0x0482;

    private final PrivateKey key;

    record Header(String alg, String typ) {}

    record Claims(long iat, long exp, String iss) {}

    AppKey(SecretFile file) {
        String fault = file.key() + ": " + file.path() + " is not an unencrypted RSA private key in PEM form."
                + " Use the .pem file that GitHub generates on the App's settings page";
        Matcher pem = PEM.matcher(file.read());
        if (!pem.find()) {
            throw new InvalidSettings(fault);
        }
        try {
            byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
            byte[] pkcs8 = pem.group(1) == null ? der : wrapPkcs1(der);
            key = KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new InvalidSettings(fault);
        }
    }

    /** Backdated by a minute and a minute short of the ten allowed, for clocks that differ from GitHub's. */
    String jwt(long appId, Instant now) {
        long seconds = now.getEpochSecond();
        String signed = encode(Json.write(new Header("RS256", "JWT"))) + "."
                + encode(Json.write(new Claims(seconds - 60, seconds + 540, Long.toString(appId))));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key);
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot sign with the App's key", e);
        }
    }

    /** GitHub hands out PKCS#1, and the JDK reads only PKCS#8, which is the same behind a fixed header. */
    private static byte[] wrapPkcs1(byte[] pkcs1) {
        int content = VERSION_AND_RSA.length + 4 + pkcs1.length;
        return ByteBuffer.allocate(4 + content)
                .putShort(SEQUENCE)
                .putShort((short) content)
                .put(VERSION_AND_RSA)
                .putShort(OCTET_STRING)
                .putShort((short) pkcs1.length)
                .put(pkcs1)
                .array();
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
