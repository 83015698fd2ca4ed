package dev.sluice.scheduler.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.events.AttemptId;
import dev.sluice.events.Trust;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.Unrunnable;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jboss.logging.Logger;

/**
 * The values of jobs' secrets. A log must be masked with those of its launch, also after a rotation and a restart, and
 * no database may hold them. So a sealed copy lies in the attempt's folder, and the database has only the key.
 */
public final class Secrets {
    private static final Logger LOG = Logger.getLogger(Secrets.class);

    /** For all of a job's together. Linux takes 128 KiB for one variable. */
    private static final int MAX_BYTES = 64 * 1024;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final Function<String, Map<String, SecretFile>> filesOfRepository;
    private final SecretKeySpec key;
    private final SecureRandom random = new SecureRandom();

    public Secrets(Function<String, Map<String, SecretFile>> filesOfRepository, byte[] key) {
        this.filesOfRepository = filesOfRepository;
        this.key = new SecretKeySpec(key, "AES");
    }

    public static List<String> namesFor(Job job) {
        return job.spec().trust() == Trust.FORK ? List.of() : job.spec().work().secrets();
    }

    /** Reads the files anew, so that a rotation needs no restart. */
    public Map<String, String> read(Job job) throws Unrunnable {
        String repository = job.spec().repository().name();
        Map<String, String> values = new TreeMap<>();
        for (String name : namesFor(job)) {
            SecretFile file = filesOfRepository.apply(repository).get(name);
            if (file == null) {
                throw new Unrunnable("the scheduler's sluice.yml gives " + repository + " no secret " + name);
            }
            values.put(name, read(file));
        }
        if (String.join("", values.values()).getBytes(UTF_8).length > MAX_BYTES) {
            throw new Unrunnable("a job's secrets may have 64 KiB in all");
        }
        return values;
    }

    private static String read(SecretFile file) throws Unrunnable {
        if (file.path().toFile().length() > MAX_BYTES) {
            throw new Unrunnable(file.key() + ": the file is larger than 64 KiB");
        }
        try {
            String value = file.read();
            if (value.contains("\0")) {
                throw new Unrunnable(file.key() + ": the file holds a NUL character, which no variable can");
            }
            return value;
        } catch (InvalidSettings e) {
            throw new Unrunnable(String.valueOf(e.getMessage()));
        }
    }

    public String seal(AttemptId attempt, Collection<String> values) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, attempt, nonce)
                    .doFinal(String.join("\0", values).getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** If the sealed copy is lost or damaged, everything is masked. */
    public Mask unseal(AttemptId attempt, String text) {
        try {
            byte[] sealed = Base64.getDecoder().decode(text);
            if (sealed.length >= NONCE_BYTES + TAG_BITS / Byte.SIZE) {
                byte[] values = cipher(Cipher.DECRYPT_MODE, attempt, Arrays.copyOf(sealed, NONCE_BYTES))
                        .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
                return Mask.of(List.of(new String(values, UTF_8).split("\0", -1)));
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            LOG.warnf("The sealed secrets of %s are damaged, so all that it wrote is masked", attempt);
        }
        return Mask.ALL;
    }

    private Cipher cipher(int mode, AttemptId attempt, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
        cipher.updateAAD(attempt.toString().getBytes(UTF_8));
        return cipher;
    }
}
