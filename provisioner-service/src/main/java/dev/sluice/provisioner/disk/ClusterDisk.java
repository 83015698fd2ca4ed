package dev.sluice.provisioner.disk;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.events.RunId;
import dev.sluice.provisioner.Obstacle;
import dev.sluice.provisioner.Obstacle.Outlook;
import dev.sluice.provisioner.download.Archive;
import dev.sluice.provisioner.source.Source;
import dev.sluice.settings.ClusterSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** This installation's caches and workspaces on one cluster. The header of folders.sh draws them. */
public final class ClusterDisk implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ClusterDisk.class);
    static final Duration QUICK = Duration.ofMinutes(2);
    static final Duration SLOW = Duration.ofHours(1);
    private static final int GIT_FAILED = 101;
    private static final int MAX_COMPLAINT = 1_000;

    private static final Pattern DISK_FULL =
            Pattern.compile("No space left on device|Disk quota exceeded|Out of diskspace");

    private final String name;
    private final String own;

    private final Cluster cluster;
    private final Helpers helpers;
    private final Helpers cleaners;
    private final Map<String, Stock> stocks = new ConcurrentHashMap<>();

    /** The spares that checkouts have taken or missed, each with the last such tree. */
    private final Map<String, List<String>> wantedSpares = new ConcurrentHashMap<>();

    /** Absolute paths on the cluster. */
    public record Places(String tree, String control) {}

    public ClusterDisk(ClusterSettings settings, String installation) {
        name = settings.name();
        String folder = "source-" + installation;
        own = settings.root() + "/" + folder;
        cluster = new Cluster(settings);
        HelperScript script = new HelperScript("readonly OWN=$ROOT/" + folder + "\n"
                + HelperScript.of(
                                ClusterDisk.class, "folders.sh", "erase.sh", "checkout.sh", "artifacts.sh", "clean.sh")
                        .verbs());
        helpers = new Helpers(name, cluster, script);
        cleaners = new Helpers(name, cluster, script);
    }

    public Places places(String workspace) {
        String folder = own + "/workspaces/" + workspace;
        return new Places(folder + "/tree", folder + "/control");
    }

    /** The folders outside a workspace that git reads in it. */
    public List<String> borrowedBy(Source source) {
        return source.trees().stream()
                .map(tree -> own + "/caches/" + tree.origin().cache() + "/objects")
                .distinct()
                .toList();
    }

    /** Opens the connection, so that no run has to, and sees that git is there. */
    public void probe() {
        expect(helpers.use(helper -> helper.call("probe", List.of(), QUICK)), "cannot be used");
    }

    /** One round trip, once the cache is known. A workspace that exists is left as it is. Returns the bytes sent. */
    public long checkOut(String workspace, Source source) throws IOException {
        Transfer transfer =
                new Transfer(helpers, cache -> stocks.computeIfAbsent(cache, key -> new Stock()), workspace, source);
        Reply reply = transfer.run(false);
        if (reply.status() == GIT_FAILED && !DISK_FULL.matcher(reply.stderr()).find()) {
            // Scratch disks are purged file by file. The whole history mends whatever the cache has lost.
            LOG.warnf("Sending all of %s to %s again: %s", source.top().origin().cache(), name, reply.stderr());
            reply = transfer.run(true);
        }
        expect(reply, "cannot check out " + source.top().sha());
        source.spare().ifPresent(spare -> wantedSpares.put(spare, Transfer.describeWithoutTags(source.top())));
        return transfer.bytes();
    }

    /** One that cannot be made costs the next checkout only time. */
    public void makeSpares() {
        for (String spare : List.copyOf(wantedSpares.keySet())) {
            List<String> arguments = Stream.concat(
                            Stream.of(spare), requireNonNull(wantedSpares.remove(spare)).stream())
                    .toList();
            cleaners.use(helper -> helper.call("spare", arguments, SLOW));
        }
    }

    public boolean hasArtifacts(String workspace, AttemptId from) {
        return helpers.use(helper -> helper.call("has_artifacts", List.of(workspace, from.toString()), QUICK))
                .succeeded();
    }

    /** Nothing of the archive enters the tree until all of it has come. */
    public void unpackArtifacts(String workspace, AttemptId from, Archive archive) throws IOException {
        String draft = from + "." + RunId.random();
        Reply unpacked =
                helpers.use(helper -> helper.call("unpack_artifacts", List.of(workspace, draft), archive, SLOW));
        try {
            archive.check();
        } catch (Obstacle broken) {
            throw new IOException(broken.reason(), broken);
        }
        expect(unpacked, "cannot unpack the artifacts of " + from);
        expect(
                helpers.use(helper -> helper.call("adopt_artifacts", List.of(workspace, draft, from.toString()), SLOW)),
                "cannot put the artifacts of " + from + " in the workspace");
    }

    public void remove(String workspace) {
        expect(cleaners.use(helper -> helper.call("remove", List.of(workspace), SLOW)), "cannot remove the workspace");
    }

    public void compactCaches() {
        expect(cleaners.use(helper -> helper.call("compact", List.of(), SLOW)), "cannot compact a cache");
    }

    private void expect(Reply reply, String otherwise) {
        if (!reply.succeeded()) {
            String said = reply.stderr().substring(Math.max(0, reply.stderr().length() - MAX_COMPLAINT));
            String cause = DISK_FULL.matcher(reply.stderr()).find()
                    ? ", as the disk of " + own + " is full or over quota"
                    : "";
            throw new Obstacle(Outlook.DOUBTFUL, "Cluster " + name + " " + otherwise + cause + ": " + said);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
