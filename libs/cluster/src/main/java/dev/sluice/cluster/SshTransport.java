package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchChangedHostKeyException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import dev.sluice.cluster.ClusterFailure.Kind;
import dev.sluice.cluster.Transport.Shell;
import dev.sluice.settings.InvalidSettings;
import dev.sluice.settings.SecretFile;
import dev.sluice.settings.SshSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One SSH connection, with a channel for each shell. JSch turns on TCP_NODELAY by itself. */
final class SshTransport implements Transport {
    private static final int CONNECT_MILLIS = 20_000;
    private static final int KEEP_ALIVE_MILLIS = 10_000;

    private final SshSettings settings;
    private @Nullable Session session;

    SshTransport(SshSettings settings) {
        this.settings = settings;
    }

    @Override
    public synchronized Shell open() {
        try {
            if (session == null || !session.isConnected()) {
                session = connect();
            }
            ChannelExec channel = (ChannelExec) session.openChannel("exec");
            channel.setCommand(String.join(" ", BASH));
            Shell shell = new Shell(
                    channel.getOutputStream(), channel.getInputStream(), channel.getErrStream(), channel::disconnect);
            channel.connect(CONNECT_MILLIS);
            return shell;
        } catch (JSchException | IOException e) {
            throw explain(e);
        }
    }

    /** The files are read at every connection, so a mended key needs no restart. */
    private Session connect() throws JSchException {
        JSch jsch = new JSch();
        load(settings.key(), Kind.LOGIN_REFUSED, key -> jsch.addIdentity(settings.user(), key, null, null));
        load(settings.knownHosts(), Kind.HOST_KEY, hosts -> jsch.setKnownHosts(new ByteArrayInputStream(hosts)));
        Session fresh = jsch.getSession(settings.user(), settings.host(), settings.port());
        fresh.setConfig("StrictHostKeyChecking", "yes");
        fresh.setConfig("PreferredAuthentications", "publickey");
        fresh.setConfig("kex", "curve25519-sha256," + JSch.getConfig("kex"));
        fresh.setDaemonThread(true);
        fresh.setServerAliveInterval(KEEP_ALIVE_MILLIS);
        fresh.setServerAliveCountMax(3);
        fresh.connect(CONNECT_MILLIS);
        return fresh;
    }

    private static void load(SecretFile file, Kind kind, Loader loader) {
        try {
            loader.load((file.read().replace("\r\n", "\n") + "\n").getBytes(UTF_8));
        } catch (InvalidSettings e) {
            throw new ClusterFailure(kind, String.valueOf(e.getMessage()), e);
        } catch (JSchException e) {
            throw new ClusterFailure(kind, file.key() + ": " + file.path() + " is not in a format of OpenSSH", e);
        }
    }

    private ClusterFailure explain(Exception e) {
        String host = settings.host() + ":" + settings.port();
        if (e instanceof JSchHostKeyException) {
            String fault = e instanceof JSchChangedHostKeyException ? " has changed from the one in " : " is not in ";
            return new ClusterFailure(
                    Kind.HOST_KEY,
                    "the host key of " + host + fault + settings.knownHosts().key(),
                    e);
        }
        String message = String.valueOf(e.getMessage());
        if (message.startsWith("Auth ") || message.startsWith("USERAUTH") || message.contains("authentication fail")) {
            return new ClusterFailure(
                    Kind.LOGIN_REFUSED,
                    host + " refused the login of " + settings.user() + " with "
                            + settings.key().key(),
                    e);
        }
        return new ClusterFailure(Kind.UNREACHABLE, "cannot reach " + host + ": " + message, e);
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.disconnect();
        }
    }

    private interface Loader {
        void load(byte[] content) throws JSchException;
    }
}
