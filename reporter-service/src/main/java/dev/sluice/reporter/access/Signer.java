package dev.sluice.reporter.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.settings.SecretFile;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Signs with the key in the database, so that every reporter takes what another has signed. */
@Startup
@Singleton
final class Signer {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int SIGNATURE_BYTES = 18;

    private final SecretKeySpec key;

    /** @param file is mixed into the key, so that changing it voids all that was signed */
    Signer(EntityManager database, @ConfigProperty(name = "sluice.link-key-file") Optional<Path> file) {
        Object bytes = QuarkusTransaction.joiningExisting()
                .call(() -> database.createNativeQuery("select bytes from signing_key")
                        .getSingleResult());
        ByteArrayOutputStream both = new ByteArrayOutputStream();
        both.writeBytes((byte[]) bytes);
        file.ifPresent(path -> both.writeBytes(
                new SecretFile("SLUICE_LINK_KEY_FILE", path).read().getBytes(UTF_8)));
        key = new SecretKeySpec(both.toByteArray(), ALGORITHM);
    }

    String sign(String statement) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return Base64.getUrlEncoder()
                    .encodeToString(Arrays.copyOf(mac.doFinal(statement.getBytes(UTF_8)), SIGNATURE_BYTES));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean hasSigned(String statement, @Nullable String signature) {
        return signature != null
                && MessageDigest.isEqual(
                        signature.getBytes(UTF_8), sign(statement).getBytes(UTF_8));
    }
}
