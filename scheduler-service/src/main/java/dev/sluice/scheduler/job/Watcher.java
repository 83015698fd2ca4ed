package dev.sluice.scheduler.job;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Reads attempts' folders. It has a helper of its own, so a Slurm command that hangs delays no verdict. */
public final class Watcher {
    private static final Logger LOG = Logger.getLogger(Watcher.class);

    private final Helper helper;
    private final JobFolders folders;
    private final Set<AttemptId> ringing = ConcurrentHashMap.newKeySet();

    /**
     * Neither callback may block.
     *
     * @param changed told of news in the folder of an attempt that has been looked at
     * @param lost told that nothing is watched any more, until it is looked at again
     */
    public Watcher(Cluster cluster, JobFolders folders, Consumer<AttemptId> changed, Runnable lost) {
        this.folders = folders;
        helper = cluster.helper(folders.script(HelperScript.of(Watcher.class, "watch.sh")), new Helper.Listener() {
            @Override
            public void noticed(String notice) {
                Arrays.stream(notice.split(" ", -1))
                        .flatMap(name -> attempt(name).stream())
                        .forEach(changed);
            }

            @Override
            public void ended() {
                ringing.clear();
                lost.run();
            }
        });
    }

    public void connect() {
        helper.start();
    }

    /**
     * What the job reports comes masked.
     *
     * @param gone whether the job is known to have ended, so that no bell can be counted on
     */
    public Sighting look(Job job, boolean gone) {
        // Before the call, so that the end of the helper cannot be overtaken.
        ringing.add(job.attempt());
        Sighting sighting = look(job.attempt());
        if (gone || sighting.record().isPresent()) {
            ringing.remove(job.attempt());
        }
        return sighting.record().isPresent() ? sighting.masked(folders.mask(helper, job)) : sighting;
    }

    /** For reports that are small enough to hold up no other verdict. */
    public Helper helper() {
        return helper;
    }

    /** Whether news of the attempt will come unasked, so that a sweep can pass it over. */
    public boolean willTell(AttemptId attempt) {
        return ringing.contains(attempt);
    }

    Sighting look(AttemptId attempt) {
        return Sighting.parse(call("look", attempt.toString()).stdout());
    }

    public void discard(AttemptId attempt) {
        ringing.remove(attempt);
        call("discard", attempt.toString());
    }

    private Reply call(String verb, String... arguments) {
        return VerbFailure.unlessSucceeded(verb, helper.call(verb, List.of(arguments), JobFolders.CALL_TIME));
    }

    private static Optional<AttemptId> attempt(String bell) {
        try {
            return Optional.of(AttemptId.fromString(bell));
        } catch (IllegalArgumentException e) {
            LOG.debug("A file among the bells names no attempt", e);
            return Optional.empty();
        }
    }
}
