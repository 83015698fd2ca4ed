package dev.sluice.cluster;

import dev.sluice.settings.ClusterSettings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The way to one cluster. Its helpers share one SSH connection, which is made on first use. */
public final class Cluster implements AutoCloseable {
    private final String root;
    private final Setup setup;
    private final Transport transport;
    private final BackOff connecting = new BackOff(System::nanoTime);
    private final List<Helper> helpers = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    public Cluster(ClusterSettings settings) {
        root = settings.root();
        setup = Setup.of(settings);
        transport = settings.ssh().<Transport>map(SshTransport::new).orElseGet(LocalTransport::new);
    }

    /** Each helper in use takes one of sshd's MaxSessions, of which there are 10 by default. */
    public Helper helper(HelperScript script) {
        return helper(script, notice -> {});
    }

    public Helper helper(HelperScript script, Helper.Listener listener) {
        return helper(script.opening(root, Setup.NONE), listener);
    }

    /** A helper for the site's own programs: it has what the cluster's env and setup export. */
    public Helper helperAfterSetup(HelperScript script) {
        return helper(script.opening(root, setup), notice -> {});
    }

    /** A helper that is not installed: it writes nothing, needs no root, and runs in /. */
    public Helper visitor(HelperScript script) {
        return helper(script.visit(Setup.NONE), notice -> {});
    }

    public Helper visitorAfterSetup(HelperScript script) {
        return helper(script.visit(setup), notice -> {});
    }

    /** Each has a back-off of its own too, so that one that cannot start holds up no other. */
    private Helper helper(byte[] opening, Helper.Listener listener) {
        BackOff starting = new BackOff(System::nanoTime);
        Helper helper = new Helper(() -> {
            starting.check();
            Transport.Shell shell = connecting.attempt(this::open);
            HelperProcess process = starting.attempt(() -> HelperProcess.start(shell, opening, listener));
            if (closed) {
                process.end(new IOException("the connection is closed"));
            }
            return process;
        });
        helpers.add(helper);
        return helper;
    }

    private Transport.Shell open() {
        if (closed) {
            throw new ClusterFailure(ClusterFailure.Kind.UNREACHABLE, "the connection is closed", null);
        }
        return transport.open();
    }

    @Override
    public void close() {
        closed = true;
        helpers.forEach(Helper::stop);
        transport.close();
    }
}
