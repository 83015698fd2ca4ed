package dev.sluice.provisioner.source;

import dev.sluice.cluster.Payload;
import dev.sluice.events.Sha;
import dev.sluice.git.IsolatedGit;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.pack.PackConfig;

/** A thin git pack. Its objects are listed at once, and read only as it is streamed. */
public final class Pack implements Payload, AutoCloseable {
    private static final int BUFFER_BYTES = 16 * 1024 * 1024;

    private final PackWriter writer;
    private volatile long bytesWritten;

    Pack(Repository git, Collection<Sha> wanted, Collection<Sha> present) throws IOException {
        writer = new PackWriter(frugalSettings(), git.newObjectReader());
        writer.setThin(true);
        writer.setDeltaBaseAsOffset(true);
        writer.setIgnoreMissingUninteresting(true);
        writer.setUseBitmaps(false);
        // The receiver hashes every object.
        writer.setReuseValidatingObjects(false);
        try {
            writer.preparePack(NullProgressMonitor.INSTANCE, ids(wanted), ids(present));
        } catch (IOException | RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    /** JGit's own defaults suit a git server with gigabytes of heap. */
    static PackConfig frugalSettings() {
        PackConfig settings = new PackConfig();
        settings.setThreads(1);
        settings.setBuildBitmaps(false);
        settings.setBigFileThreshold(IsolatedGit.LARGE_OBJECT_BYTES);
        settings.setDeltaCacheSize(BUFFER_BYTES);
        settings.setDeltaSearchMemoryLimit(BUFFER_BYTES);
        return settings;
    }

    private static Set<ObjectId> ids(Collection<Sha> commits) {
        return commits.stream().map(WorkTree::id).collect(Collectors.toSet());
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        writer.writePack(NullProgressMonitor.INSTANCE, NullProgressMonitor.INSTANCE, out);
        bytesWritten = writer.getStatistics().getTotalBytes();
    }

    public long bytesWritten() {
        return bytesWritten;
    }

    @Override
    public void close() {
        writer.close();
    }
}
