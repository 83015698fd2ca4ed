package dev.sluice.reporter.artifacts;

import dev.sluice.events.AttemptId;
import dev.sluice.messaging.Memo;
import dev.sluice.messaging.Outbox;
import dev.sluice.messaging.Recall;
import dev.sluice.reporter.store.Store;
import dev.sluice.reporter.uploads.Uploads;
import dev.sluice.service.Refusal;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The scheduler brings an attempt's artifacts, and the provisioner takes them to a job that has download. */
@Singleton
@Path("/internal/attempts/{attempt}/artifacts")
public class ArtifactUploads {
    private static final Logger LOG = Logger.getLogger(ArtifactUploads.class);
    private static final int THREADS = 8;
    private static final int MAX_PROBLEM = 1_000;
    private static final int MEMBERS_PER_MEMO = 1_000;

    private final Uploads uploads;
    private final Artifacts artifacts;
    private final Downloads downloads;
    private final Store store;
    private final Outbox outbox;
    private final Recall recall;
    private final Executor lane;

    /** The list of an archive's members is in memory until it is whole, and may take 40 MB. */
    private final Semaphore largeLists = new Semaphore(2, true);

    record Stored(Archive archive) implements Memo {}

    record Listed(AttemptId attempt, List<Member> members) implements Memo {}

    ArtifactUploads(
            Uploads uploads, Artifacts artifacts, Downloads downloads, Store store, Outbox outbox, Recall recall) {
        this.outbox = outbox;
        this.recall = recall;
        this.uploads = uploads;
        this.artifacts = artifacts;
        this.downloads = downloads;
        this.store = store;
        lane = uploads.lane("artifact-uploads", THREADS);
    }

    /** @param problem why the scheduler could not put every file in */
    @PUT
    @Blocking
    public CompletionStage<Void> put(@RestPath String attempt, @RestQuery @Nullable String problem, InputStream tar) {
        Optional<String> told = Optional.ofNullable(problem)
                .filter(text -> !text.isBlank())
                .map(text -> CleanTar.shown(text, MAX_PROBLEM));
        return uploads.take(lane, attempt, tar, (id, body) -> receive(id, told, body));
    }

    @GET
    public Response get(@RestPath String attempt) {
        recall.await();
        return downloads.intactArchive(Uploads.parse(attempt));
    }

    private void receive(AttemptId attempt, Optional<String> told, InputStream body) {
        uploads.announce(attempt);
        AtomicInteger permits = new AtomicInteger();
        try {
            keep(attempt, told, new CleanTar(body, CleanTar.Limits.STATED, () -> {
                largeLists.acquireUninterruptibly();
                permits.incrementAndGet();
            }));
        } finally {
            largeLists.release(permits.get());
        }
    }

    private void keep(AttemptId attempt, Optional<String> told, CleanTar tar) {
        // A key of its own, so that the index never describes the bytes of another upload.
        String object = attempt.run() + "/artifacts/" + attempt + "." + UUID.randomUUID() + ".tar";
        store.put(object, tar);
        String problem = Stream.concat(told.stream(), tar.problem().stream()).collect(Collectors.joining(" "));
        Archive archive = new Archive(
                attempt.toString(),
                object,
                tar.length(),
                tar.members().size(),
                tar.bytes(),
                problem.isEmpty() ? null : problem);
        try {
            uploads.commit(attempt, () -> index(attempt, archive, List.copyOf(tar.members())))
                    .ifPresent(this::discard);
        } catch (Refusal removed) {
            // After any other failure the commit may have happened.
            discard(archive);
            throw removed;
        }
    }

    private Optional<Archive> index(AttemptId attempt, Archive archive, List<Member> members) {
        outbox.remember(new Stored(archive));
        for (int from = 0; from < members.size(); from += MEMBERS_PER_MEMO) {
            outbox.remember(
                    new Listed(attempt, members.subList(from, Math.min(from + MEMBERS_PER_MEMO, members.size()))));
        }
        return artifacts.put(archive, members);
    }

    void recall(@Observes Stored memo) {
        uploads.recommit(
                AttemptId.fromString(memo.archive().attempt()), () -> artifacts.put(memo.archive(), List.of()));
    }

    void recall(@Observes Listed memo) {
        uploads.recommit(memo.attempt(), () -> artifacts.add(memo.attempt(), memo.members()));
    }

    private void discard(Archive archive) {
        try {
            store.removeAll(archive.object());
        } catch (UncheckedIOException e) {
            LOG.warnf("%s is not needed, but stays in the store: %s", archive.object(), e.getMessage());
        }
    }
}
