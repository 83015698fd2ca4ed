package dev.sluice.scheduler.job;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.AttemptId;
import dev.sluice.events.LogChunk;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Reads attempts' folders. It has a helper of its own, so a Slurm command that hangs delays no verdict. */
public final class Watcher {
    private static final Logger LOG = Logger.getLogger(Watcher.class);

    private final Helper helper;

    /**
     * Neither callback may block.
     *
     * @param changed told of news in the folder of an attempt that has been looked at
     * @param lost told that nothing is watched any more, until it is looked at again
     */
    public Watcher(Cluster cluster, JobFolders folders, Consumer<AttemptId> changed, Runnable lost) {
        helper = cluster.helper(folders.script(HelperScript.of(Watcher.class, "watch.sh")), new Helper.Listener() {
            @Override
            public void noticed(String notice) {
                Arrays.stream(notice.split(" ", -1))
                        .flatMap(name -> attempt(name).stream())
                        .forEach(changed);
            }

            @Override
            public void ended() {
                lost.run();
            }
        });
    }

    public void connect() {
        helper.start();
    }

    public Sighting look(AttemptId attempt) {
        return Sighting.parse(call("look", attempt.toString()).stdout());
    }

    /** Less than a full chunk means that the log has no more for now. */
    public byte[] log(AttemptId attempt, long offset) {
        return call("log", attempt.toString(), String.valueOf(offset), String.valueOf(LogChunk.MAX_BYTES))
                .bytes();
    }

    public void discard(AttemptId attempt) {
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
