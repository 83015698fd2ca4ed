package dev.sluice.scheduler.log;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.events.LogChunk;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.secrets.Mask;
import java.util.Arrays;
import java.util.List;

/** Reads logs, masked and capped. It has a helper of its own, so that no verdict waits behind a log. */
public final class LogReader {
    private final Helper helper;
    private final JobFolders folders;

    public LogReader(Cluster cluster, JobFolders folders) {
        helper = cluster.helper(folders.script(HelperScript.of(LogReader.class, "log.sh")));
        this.folders = folders;
    }

    /**
     * Less than a full chunk means that the log has no more for now.
     *
     * @param ended whether the job has written all that it will
     */
    public LogChunk next(Job job, long offset, boolean ended) {
        int wanted = (int) Math.min(LogChunk.MAX_BYTES, LogCap.MAX_BYTES - offset);
        byte[] bytes = wanted > 0 ? read(job, offset, wanted, ended) : new byte[0];
        return new LogChunk(
                job.attempt(), offset, bytes, ended && bytes.length < LogChunk.MAX_BYTES, LogChunk.Part.JOB);
    }

    /** With enough on either side to see a secret that lies across the chunk's edge. */
    private byte[] read(Job job, long offset, int wanted, boolean ended) {
        Mask mask = folders.mask(helper, job);
        int before = (int) Math.min(offset, mask.reach());
        int size = before + wanted + mask.reach();
        List<String> arguments =
                List.of(job.attempt().toString(), String.valueOf(offset - before), String.valueOf(size));
        byte[] window = VerbFailure.unlessSucceeded("log", helper.call("log", arguments, JobFolders.CALL_TIME))
                .bytes();
        byte[] settled = mask.log(window, ended);
        return Arrays.copyOfRange(settled, Math.min(before, settled.length), Math.min(before + wanted, settled.length));
    }
}
