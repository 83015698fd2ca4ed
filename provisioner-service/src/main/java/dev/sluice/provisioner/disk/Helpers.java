package dev.sluice.provisioner.disk;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.ClusterFailure;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** The provisioner's helpers on one cluster. One more is started only when all the others are busy. */
public final class Helpers {
    private final String name;
    private final Cluster cluster;
    private final HelperScript script;
    private final Deque<Helper> idle = new ConcurrentLinkedDeque<>();

    public Helpers(String name, Cluster cluster, HelperScript script) {
        this.name = name;
        this.cluster = cluster;
        this.script = script;
    }

    /** Throws an {@link Obstacle} if there is no reply. */
    public Reply use(Function<Helper, Reply> call) {
        Helper helper = Objects.requireNonNullElseGet(idle.pollFirst(), () -> cluster.helperAfterSetup(script));
        try {
            return call.apply(helper);
        } catch (ClusterFailure e) {
            Outlook outlook = switch (e.kind()) {
                case UNREACHABLE, NO_REPLY -> Outlook.PASSING;
                case HELPER_FAILED -> Outlook.DOUBTFUL;
                case HOST_KEY, LOGIN_REFUSED -> Outlook.LASTING;
            };
            throw new Obstacle(outlook, "Cluster " + name + ": " + e.getMessage());
        } finally {
            idle.addFirst(helper);
        }
    }
}
