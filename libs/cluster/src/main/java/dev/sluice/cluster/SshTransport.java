package dev.sluice.cluster;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import dev.sluice.cluster.ClusterFailure.Kind;
import dev.sluice.settings.SshSettings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A channel for each shell, all on one SSH connection. Another connection is made only when sshd's MaxSessions leaves no
 * room, and never two at once, so that Sluice takes one place of MaxStartups at most.
 */
final class SshTransport implements Transport {
    /** It runs only if sshd does not put the forced command in its place. */
    private static final String NOT_FORCED =
            "sh -c 'echo forced-command is set, but sshd forces no command for this key >&2'";

    private final SshLogin login;
    private final String command;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    SshTransport(SshSettings settings) {
        login = new SshLogin(settings);
        command = settings.forcedCommand() ? NOT_FORCED : String.join(" ", BASH);
    }

    @Override
    public synchronized Shell open() {
        for (Connection connection : connections) {
            Optional<Shell> shell = connection.open();
            if (shell.isPresent()) {
                return shell.get();
            }
        }
        Connection fresh = new Connection(login.connect());
        connections.add(fresh);
        if (closed) {
            fresh.close();
        }
        return fresh.open()
                .orElseThrow(() -> fresh.full
                        ? new ClusterFailure(
                                Kind.LOGIN_REFUSED, login.host() + " takes the login, but refuses it a session", null)
                        : new ClusterFailure(Kind.UNREACHABLE, login.host() + " hung up after the login", null));
    }

    /** It does not wait for a login that is under way. */
    @Override
    public void close() {
        closed = true;
        connections.forEach(Connection::close);
    }

    private final class Connection {
        private final Session session;
        private final AtomicInteger shells = new AtomicInteger();
        private volatile boolean full;

        Connection(Session session) {
            this.session = session;
        }

        /** Empty if it is full or gone. */
        Optional<Shell> open() {
            if (!session.isConnected()) {
                close();
                return Optional.empty();
            }
            try {
                return full ? Optional.empty() : start(newChannel());
            } catch (JSchException | IOException e) {
                close();
                throw login.unreachable(String.valueOf(e.getMessage()), e);
            }
        }

        /** JSch gives null if the connection ends at this very moment. */
        private ChannelExec newChannel() throws JSchException {
            if (session.openChannel("exec") instanceof ChannelExec channel) {
                return channel;
            }
            throw new JSchException("the connection has ended");
        }

        private Optional<Shell> start(ChannelExec channel) throws JSchException, IOException {
            channel.setCommand(command);
            Shell shell = new Shell(
                    channel.getOutputStream(), channel.getInputStream(), channel.getErrStream(), () -> hangUp(channel));
            try {
                channel.connect(SshLogin.CONNECT_MILLIS);
            } catch (JSchException e) {
                // JSch keeps the reason of a refusal as the exit status.
                if (channel.getExitStatus() <= 0) {
                    throw e;
                }
                full = true;
                if (shells.get() == 0) {
                    close();
                }
                return Optional.empty();
            }
            shells.incrementAndGet();
            return Optional.of(shell);
        }

        private void hangUp(ChannelExec channel) {
            channel.disconnect();
            synchronized (SshTransport.this) {
                full = false;
                // One is kept, so that a helper that keeps failing does not log in each time.
                if (shells.decrementAndGet() == 0
                        && connections.stream()
                                        .filter(other -> other.shells.get() == 0)
                                        .count()
                                > 1) {
                    close();
                }
            }
        }

        void close() {
            connections.remove(this);
            session.disconnect();
        }
    }
}
