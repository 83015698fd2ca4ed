package dev.sluice.cluster;

import dev.sluice.settings.ClusterSettings;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The way to one cluster. All its helpers share one SSH connection, which is made on first use. */
public final class Cluster implements AutoCloseable {
    private final String root;
    private final Transport transport;
    private final BackOff backOff = new BackOff(System::nanoTime);
    private final List<Helper> helpers = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    public Cluster(ClusterSettings settings) {
        root = settings.root();
        transport = settings.ssh().<Transport>map(SshTransport::new).orElseGet(LocalTransport::new);
    }

    /** Each helper in use takes one of sshd's MaxSessions, of which there are 10 by default. */
    public Helper helper(HelperScript script) {
        return helper(script, notice -> {});
    }

    public Helper helper(HelperScript script, Helper.Listener listener) {
        Helper helper = new Helper(() -> backOff.attempt(() -> start(script, listener)));
        helpers.add(helper);
        return helper;
    }

    private HelperProcess start(HelperScript script, Helper.Listener listener) {
        if (closed) {
            throw new ClusterFailure(ClusterFailure.Kind.UNREACHABLE, "the connection is closed", null);
        }
        return HelperProcess.start(transport.open(), script.opening(root), listener);
    }

    @Override
    public void close() {
        closed = true;
        helpers.forEach(Helper::stop);
        transport.close();
    }
}
