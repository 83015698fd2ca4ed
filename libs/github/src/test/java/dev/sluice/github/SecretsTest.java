package dev.sluice.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @TempDir
    Path folder;

    @Test
    void aPkcs8KeySavedOnWindowsSignsAJwt() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String pem = "\uFEFF-----BEGIN PRIVATE KEY-----\r\n"
                + Base64.getMimeEncoder().encodeToString(pair.getPrivate().getEncoded())
                + "\r\n-----END PRIVATE KEY-----\r\n";

        String[] jwt = new AppKey(file(pem)).jwt(7, Instant.ofEpochSecond(1000)).split("\\.", -1);

        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(pair.getPublic());
        signature.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
        assertThat(signature.verify(Base64.getUrlDecoder().decode(jwt[2]))).isTrue();
        assertThat(new String(Base64.getUrlDecoder().decode(jwt[1]), UTF_8))
                .isEqualTo("{\"iat\":940,\"exp\":1540,\"iss\":\"7\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "a client secret", "-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----"})
    void aBadKeyIsRefusedWithTheSettingsName(String text) {
        assertThatThrownBy(() -> new AppKey(file(text)))
                .isInstanceOf(InvalidSettings.class)
                .hasMessageStartingWith("github.some-file: ");
    }

    @Test
    void onlyTheSignatureOfThisBodyMatches() throws IOException {
        // The example in GitHub's documentation.
        var signature = new WebhookSignature(file("It's a Secret to Everybody\n"));
        String header = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        byte[] body = "Hello, World!".getBytes(UTF_8);

        assertThat(signature.matches(body, header)).isTrue();
        assertThat(signature.matches("Hello, World?".getBytes(UTF_8), header)).isFalse();
        assertThat(signature.matches(body, "sha256=")).isFalse();
        assertThat(signature.matches(body, null)).isFalse();
    }

    private SecretFile file(String text) throws IOException {
        return new SecretFile("github.some-file", Files.writeString(folder.resolve("secret"), text));
    }
}
