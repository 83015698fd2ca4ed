package dev.sluice.provisioner.source;

import static java.util.Objects.requireNonNull;

import dev.sluice.events.Sha;
import dev.sluice.github.GitAccess;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.internal.storage.file.FileRepository;
import org.eclipse.jgit.internal.storage.file.GC;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;

/** This service's copy of one GitHub repository. A commit that has arrived whole, with its history, has a ref. */
final class Mirror {
    private static final String REFS = "refs/sluice/";
    private static final int SILENCE_SECONDS = 60;
    private static final int MAX_PACKS = 50;

    /** Each fetch reads them all, to tell GitHub what it need not send. */
    private static final int KEPT_COMMITS = 16;

    private static final int KEPT_RUNS = 64;

    private final FileRepository git;
    /** The names of the refs, the one that was longest not asked for first. */
    private final Set<String> refs = new LinkedHashSet<>();

    private final TagFinder tagFinder = new TagFinder();
    private final Map<Want, Tags> served = Collections.synchronizedMap(new LinkedHashMap<>());

    /** @param token absent for what anyone may read */
    record Remote(URI url, Optional<String> token) {
        @Override
        public String toString() {
            return url.toString();
        }
    }

    Mirror(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            Path draft = Files.createTempDirectory(requireNonNull(folder.getParent()), "new-");
            try (Repository empty = new FileRepositoryBuilder()
                    .setGitDir(draft.toFile())
                    .setBare()
                    .build()) {
                empty.create(true);
            }
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        }
        git = new FileRepository(folder.toFile());
        git.getRefDatabase().getRefsByPrefix(REFS).forEach(ref -> refs.add(ref.getName()));
    }

    /** The caller closes it. */
    Repository open() {
        git.incrementOpen();
        return git;
    }

    /**
     * Asks GitHub once for each run, even if the commits are here: tags come and move, and a repository may have become
     * private.
     */
    Tags fetch(Want want, Supplier<Remote> remote, Runnable whenFetched) throws IOException {
        Tags tags = served.get(want);
        return tags == null ? fetchOnce(want, remote, whenFetched) : tags;
    }

    /** The cells of a run all ask at once, and only the first finds anything to do. */
    private synchronized Tags fetchOnce(Want want, Supplier<Remote> access, Runnable whenFetched) throws IOException {
        Tags known = served.get(want);
        if (known != null) {
            return known;
        }
        Remote remote = access.get();
        List<Ref> wanted = missing(want.commits());
        Tags tags = tagFinder.find(git, exchange(remote, wanted), want.tested());
        for (Ref ref : wanted) {
            RefUpdate update = git.updateRef(ref.getName());
            update.setNewObjectId(ref.getObjectId());
            update.disableRefLog();
            // A ref that cannot be written costs only another fetch.
            update.forceUpdate();
        }
        keepNewest(want.commits());
        fetchTagObjects(remote, tags);
        if (!wanted.isEmpty()) {
            whenFetched.run();
        }
        if (served.size() == KEPT_RUNS) {
            served.remove(served.keySet().iterator().next());
        }
        served.put(want, tags);
        return tags;
    }

    /** Those of new commits came along with them, so this is for a tag that was put on an older one. */
    private void fetchTagObjects(Remote remote, Tags tags) throws IOException {
        List<Ref> absent = new ArrayList<>();
        for (Sha tag : tags.objects()) {
            if (!git.getObjectDatabase().has(WorkTree.id(tag))) {
                absent.add(refTo(WorkTree.id(tag)));
            }
        }
        if (!absent.isEmpty()) {
            exchange(remote, absent);
        }
    }

    /** Fetches the objects, and returns all the tags that GitHub has. */
    private List<Ref> exchange(Remote remote, List<Ref> wanted) throws IOException {
        // With no pattern, GitHub would list every pull request's refs.
        try (Transport transport = connect(remote);
                FetchConnection connection = transport.openFetch(List.of(), Constants.R_TAGS)) {
            if (!wanted.isEmpty()) {
                connection.fetch(NullProgressMonitor.INSTANCE, wanted, Set.of());
            }
            return connection.getRefs().stream()
                    .filter(ref -> ref.getName().startsWith(Constants.R_TAGS))
                    .toList();
        }
    }

    private Transport connect(Remote remote) throws IOException {
        try {
            TransportHttp transport =
                    (TransportHttp) Transport.open(git, new URIish(remote.url().toString()));
            remote.token().ifPresent(token -> transport.setPreemptiveBasicAuthentication(GitAccess.USER, token));
            transport.setTimeout(SILENCE_SECONDS);
            transport.setTagOpt(TagOpt.AUTO_FOLLOW);
            return transport;
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    private List<Ref> missing(Collection<ObjectId> commits) throws IOException {
        List<Ref> missing = new ArrayList<>();
        for (ObjectId commit : commits) {
            if (git.exactRef(REFS + commit.name()) == null) {
                missing.add(refTo(commit));
            }
        }
        return missing;
    }

    private static Ref refTo(ObjectId id) {
        return new ObjectIdRef.Unpeeled(Ref.Storage.NETWORK, REFS + id.name(), id);
    }

    /** Each fetch adds a pack, and each pack slows the next fetch. */
    void compact() throws IOException {
        if (git.getObjectDatabase().getPacks().size() <= MAX_PACKS) {
            return;
        }
        GC collector = new GC(git);
        collector.setPackConfig(Pack.frugalSettings());
        // By default the old packs would stay for another hour.
        collector.setPackExpireAgeMillis(0);
        try {
            collector.gc().get();
        } catch (ParseException | GitAPIException | ExecutionException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A commit that loses its ref keeps its objects for two weeks, and costs only another fetch. */
    private void keepNewest(Set<ObjectId> commits) throws IOException {
        for (ObjectId commit : commits) {
            refs.remove(REFS + commit.name());
            refs.add(REFS + commit.name());
        }
        for (Iterator<String> oldest = refs.iterator(); refs.size() > KEPT_COMMITS; oldest.remove()) {
            RefUpdate update = git.updateRef(oldest.next());
            update.setForceUpdate(true);
            update.delete();
        }
    }
}
