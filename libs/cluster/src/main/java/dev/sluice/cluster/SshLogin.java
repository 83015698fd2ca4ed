package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.HostKey;
import com.jcraft.jsch.Identity;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchChangedHostKeyException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import dev.sluice.cluster.ClusterFailure.Kind;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.SshSettings;
import java.io.ByteArrayInputStream;
import java.util.Optional;

/** Logs in to one host, or says exactly why not. The files are read each time, so a mended key needs no restart. */
final class SshLogin {
    static final int CONNECT_MILLIS = 20_000;
    private static final int KEEP_ALIVE_MILLIS = 10_000;

    private final SshSettings settings;

    SshLogin(SshSettings settings) {
        this.settings = settings;
    }

    /** JSch turns on TCP_NODELAY by itself. */
    Session connect() {
        JSch jsch = new JSch();
        loadKey(jsch);
        // With no key pinned the login fails all the same, but learns which key the host offers.
        if (settings.knownHosts().path().toFile().length() > 0) {
            load(settings.knownHosts(), Kind.HOST_KEY, hosts -> jsch.setKnownHosts(new ByteArrayInputStream(hosts)));
        }
        Optional<Tunnel> tunnel = settings.jump().map(jump -> new Tunnel(new SshLogin(jump).connect()));
        Session session = null;
        try {
            session = jsch.getSession(settings.user(), settings.host(), settings.port());
            tunnel.ifPresent(session::setProxy);
            session.setConfig("StrictHostKeyChecking", "yes");
            session.setConfig("PreferredAuthentications", "publickey");
            session.setConfig("kex", "curve25519-sha256," + JSch.getConfig("kex"));
            session.setDaemonThread(true);
            session.setServerAliveInterval(KEEP_ALIVE_MILLIS);
            session.setServerAliveCountMax(3);
            session.connect(CONNECT_MILLIS);
            return session;
        } catch (JSchException e) {
            tunnel.ifPresent(Tunnel::close);
            throw e instanceof JSchHostKeyException && session != null
                    ? notPinned(e, session.getHostKey(), jsch)
                    : explain(e);
        }
    }

    /** A key that stays locked is never offered, since sshd would count that as a failed login. */
    private void loadKey(JSch jsch) {
        load(settings.key(), Kind.LOGIN_REFUSED, key -> {
            jsch.addIdentity(settings.user(), key, null, null);
            unlock(jsch.getIdentityRepository().getIdentities().firstElement());
        });
    }

    private void unlock(Identity identity) throws JSchException {
        Optional<byte[]> passphrase =
                settings.passphrase().map(file -> read(file, Kind.LOGIN_REFUSED).getBytes(UTF_8));
        if (identity.isEncrypted() && (passphrase.isEmpty() || !identity.setPassphrase(passphrase.get()))) {
            String key = settings.key().key();
            throw new ClusterFailure(
                    Kind.LOGIN_REFUSED,
                    settings.passphrase()
                            .map(file -> file.key() + " does not unlock " + key)
                            .orElse(key + " has a passphrase; set passphrase-file beside it"),
                    null);
        }
    }

    private static void load(SecretFile file, Kind kind, Loader loader) {
        try {
            loader.load((read(file, kind).replace("\r\n", "\n") + "\n").getBytes(UTF_8));
        } catch (JSchException e) {
            throw new ClusterFailure(kind, file.key() + ": " + file.path() + " is not in a format of OpenSSH", e);
        }
    }

    private static String read(SecretFile file, Kind kind) {
        try {
            return file.read();
        } catch (InvalidSettings e) {
            throw new ClusterFailure(kind, String.valueOf(e.getMessage()), e);
        }
    }

    String host() {
        return settings.host() + ":" + settings.port();
    }

    private ClusterFailure notPinned(JSchException e, HostKey key, JSch jsch) {
        boolean changed = e instanceof JSchChangedHostKeyException;
        return new ClusterFailure(
                Kind.HOST_KEY,
                "the host key of " + host() + (changed ? " has changed from the one in " : " is not in ")
                        + settings.knownHosts().key(),
                e,
                new OfferedKey(
                        key.getHost(),
                        key.getType(),
                        key.getKey(),
                        key.getFingerPrint(jsch),
                        settings.knownHosts().path(),
                        changed));
    }

    private ClusterFailure explain(JSchException e) {
        String message = String.valueOf(e.getMessage());
        if (message.startsWith("Auth ") || message.startsWith("USERAUTH") || message.contains("authentication fail")) {
            return new ClusterFailure(
                    Kind.LOGIN_REFUSED,
                    host() + " refused the login of " + settings.user() + " with "
                            + settings.key().key(),
                    e);
        }
        boolean dropped = message.contains("closed by foreign host")
                || message.contains("Connection reset")
                || message.contains("Broken pipe");
        return unreachable(dropped ? "it hung up before the login, as sshd does beyond MaxStartups" : message, e);
    }

    ClusterFailure unreachable(String why, Exception cause) {
        return new ClusterFailure(Kind.UNREACHABLE, "cannot reach " + host() + ": " + why, cause);
    }

    private interface Loader {
        void load(byte[] content) throws JSchException;
    }
}
