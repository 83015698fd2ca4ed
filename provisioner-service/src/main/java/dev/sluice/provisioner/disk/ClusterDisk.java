package dev.sluice.provisioner.disk;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.events.Sha;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.source.Pack;
import dev.sluice.provisioner.source.Source;
import dev.sluice.settings.ClusterSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;

/** This installation's caches and workspaces on one cluster. The header of folders.sh draws them. */
public final class ClusterDisk implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ClusterDisk.class);
    private static final Duration QUICK = Duration.ofMinutes(2);
    private static final Duration SLOW = Duration.ofHours(1);
    private static final int GIT_FAILED = 101;
    private static final int MAX_COMPLAINT = 1_000;

    private final String name;

    private final Cluster cluster;
    private final Helpers helpers;
    private final Helpers cleaners;
    private final Map<String, Cache> caches = new ConcurrentHashMap<>();

    /** Absolute paths on the cluster. */
    public record Places(String tree, String control) {}

    /** @param sending held during a transfer, so that attempts of one commit send it once */
    private record Cache(KnownCommits known, Lock sending) {}

    public ClusterDisk(ClusterSettings settings, String installation) {
        name = settings.name();

        cluster = new Cluster(settings);
        HelperScript script = new HelperScript("readonly OWN=$ROOT/" + own(installation) + "\n"
                + HelperScript.of(ClusterDisk.class, "folders.sh", "checkout.sh", "clean.sh")
                        .verbs());
        helpers = new Helpers(name, cluster, script);
        cleaners = new Helpers(name, cluster, script);
    }

    private static String own(String installation) {
        return "source-" + installation;
    }

    public static Places places(ClusterSettings settings, String installation, AttemptId attempt) {
        String workspace = settings.root() + "/" + own(installation) + "/workspaces/" + attempt;
        return new Places(workspace + "/tree", workspace + "/control");
    }

    /** Opens the connection, so that no run has to, and sees that git is there. */
    public void probe() {
        expect(helpers.use(helper -> helper.call("probe", List.of(), QUICK)), "cannot be used");
    }

    /** One round trip, once the cache is known. A workspace that exists is left as it is. */
    public void checkOut(AttemptId attempt, Source source) throws IOException {
        Cache cache = caches.computeIfAbsent(source.cache(), key -> new Cache(new KnownCommits(), new ReentrantLock()));
        Reply reply = cache.known().include(source.commits())
                ? checkOutFromCache(attempt, source)
                : sendMissing(attempt, source, cache);
        if (reply.status() == GIT_FAILED) {
            // Scratch disks are purged file by file. The whole history mends whatever the cache has lost.
            LOG.warnf("Sending all of %s to %s again: %s", source.cache(), name, reply.stderr());
            cache.known().clear();
            reply = send(attempt, source, cache.known());
        }
        expect(reply, "cannot check out " + source.sha());
    }

    private Reply sendMissing(AttemptId attempt, Source source, Cache cache) throws IOException {
        cache.sending().lock();
        try {
            if (cache.known().all().isEmpty()) {
                cache.known().add(askForCommits(source));
            }
            if (!cache.known().include(source.commits())) {
                return send(attempt, source, cache.known());
            }
        } finally {
            cache.sending().unlock();
        }
        return checkOutFromCache(attempt, source);
    }

    private List<Sha> askForCommits(Source source) {
        List<String> arguments = List.of(source.cache(), String.valueOf(KnownCommits.LIMIT));
        return helpers.use(helper -> helper.call("commits", arguments, QUICK))
                .stdout()
                .lines()
                .filter(Sha::isFull)
                .limit(KnownCommits.LIMIT)
                .map(Sha::new)
                .toList();
    }

    private Reply send(AttemptId attempt, Source source, KnownCommits known) throws IOException {
        List<Sha> present = known.all();
        List<String> arguments = checkoutArguments(attempt, source);
        source.commits().forEach(sha -> arguments.add(sha.value()));
        present.stream().filter(sha -> !source.commits().contains(sha)).forEach(sha -> arguments.add("^" + sha));
        try (Pack pack = source.packFor(present)) {
            Reply reply = helpers.use(helper -> helper.call("checkout", arguments, pack, SLOW));
            // An older workspace of this attempt makes the verb succeed with nothing sent.
            if (reply.succeeded() && reply.stdout().contains("received")) {
                known.add(source.commits());
            }
            return reply;
        }
    }

    private Reply checkOutFromCache(AttemptId attempt, Source source) {
        return helpers.use(helper -> helper.call("checkout", checkoutArguments(attempt, source), SLOW));
    }

    private static List<String> checkoutArguments(AttemptId attempt, Source source) {
        return new ArrayList<>(List.of(
                attempt.toString(),
                source.cache(),
                source.sha().value(),
                source.controlTree().orElse(""),
                String.join("\n", source.shallow())));
    }

    public void remove(AttemptId attempt) {
        expect(
                cleaners.use(helper -> helper.call("remove", List.of(attempt.toString()), SLOW)),
                "cannot remove the workspace");
    }

    public void compactCaches() {
        expect(cleaners.use(helper -> helper.call("compact", List.of(), SLOW)), "cannot compact a cache");
    }

    private void expect(Reply reply, String otherwise) {
        if (!reply.succeeded()) {
            String said = reply.stderr().substring(Math.max(0, reply.stderr().length() - MAX_COMPLAINT));
            throw new Obstacle(Outlook.DOUBTFUL, "Cluster " + name + " " + otherwise + ": " + said);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
