package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;

/** A service's verbs on top of prelude.sh, whose header says how to write one. */
public record HelperScript(String verbs) {
    private static final String BOOTSTRAP = resource(HelperScript.class, "bootstrap.sh");
    private static final String PRELUDE = resource(HelperScript.class, "prelude.sh");

    /** Joins the named resources, which lie beside the class. */
    public static HelperScript of(Class<?> owner, String... resources) {
        return new HelperScript(
                Arrays.stream(resources).map(name -> resource(owner, name)).collect(Collectors.joining("\n")));
    }

    public static String resource(Class<?> owner, String name) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            // A checkout made on Windows may have changed the line ends.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same verbs, with none of the variables that would change what Slurm's commands do. */
    public HelperScript forSlurm() {
        return new HelperScript(resource(HelperScript.class, "slurm-variables.sh") + "\n" + verbs);
    }

    /** With no root, the bootstrap installs nothing. */
    byte[] visit(Setup setup) {
        return opening("", setup);
    }

    /** What turns a fresh {@code bash -s} into this helper. */
    byte[] opening(String root, Setup setup) {
        byte[] script = (PRELUDE + "\n" + verbs + "\nserve\n").getBytes(UTF_8);
        ByteArrayOutputStream opening = new ByteArrayOutputStream();
        String fields = String.join("\0", root, setup.variables(), setup.lines(), hash(script) + " " + script.length);
        opening.writeBytes((BOOTSTRAP + fields + "\n").getBytes(UTF_8));
        opening.writeBytes(script);
        return opening.toByteArray();
    }

    private static String hash(byte[] script) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(script), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
