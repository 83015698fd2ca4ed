package dev.sluice.scheduler.harvest;

import dev.sluice.api.TestCase;
import dev.sluice.cluster.Helper;
import dev.sluice.junit.JUnitReader;
import dev.sluice.junit.UnreadableReport;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.scheduler.judge.Tally;
import dev.sluice.scheduler.secrets.Mask;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** One reading of the reports that a job has kept in its folder. All their text comes masked. */
public final class ReportArchive {
    private static final String UNREADABLE = "(unreadable report)";

    private final Helper helper;
    private final Job job;
    private final long bytes;
    private final Mask mask;
    private Tally tally = Tally.NONE;
    private int sent;

    /** The shared disk shows less than the job wrote. */
    private static final class Incomplete extends RuntimeException {
        private static final long serialVersionUID = 1;

        Incomplete() {
            super("the login node does not show all of the test reports");
        }
    }

    /** @param helper any that has the verbs of the folders */
    public ReportArchive(Helper helper, JobFolders folders, Job job, long bytes) {
        this.helper = helper;
        this.job = job;
        this.bytes = bytes;
        mask = folders.mask(helper, job);
    }

    /** Empty if the archive is not whole, which it may yet become. */
    public Optional<Tally> tally() {
        try {
            read(test -> {});
            return Optional.of(tally);
        } catch (Incomplete | IOException e) {
            return Optional.empty();
        }
    }

    /** A report that cannot be read is told of as a failed test, after the cases that it did give. */
    void read(JUnitReader.Sink sink) throws IOException {
        JUnitReader reader = new JUnitReader(job.workspace(), mask == Mask.NONE ? text -> text : mask::text);
        TarArchiveInputStream tar = new TarArchiveInputStream(new Parts(this::part), "UTF-8");
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            String file = entry.getName().replaceFirst("^\\./", "");
            try {
                reader.read(file, tar, test -> {
                    tally = tally.with(test);
                    send(test, sink);
                });
            } catch (UnreadableReport e) {
                tally = tally.withUnreadable(e.getMessage());
                String shown = mask.text(file);
                String suite = shown.substring(Math.max(0, shown.length() - TestCase.MAX_NAME));
                send(
                        new TestCase(
                                suite, UNREADABLE, TestCase.Outcome.FAILED, null, e.getMessage(), null, null, null),
                        sink);
            }
        }
        if (tally.total() > TestCase.MAX_CASES) {
            tally = tally.withUnreadable("the reports hold more than " + TestCase.MAX_CASES + " tests");
        }
    }

    private void send(TestCase test, JUnitReader.Sink sink) throws IOException {
        if (++sent <= TestCase.MAX_CASES) {
            sink.accept(test);
        }
    }

    private byte[] part(long offset) {
        long size = Math.min(Parts.BYTES, bytes - offset);
        if (size == 0) {
            return new byte[0];
        }
        List<String> arguments = List.of(job.attempt().toString(), String.valueOf(offset), String.valueOf(size));
        byte[] part = VerbFailure.unlessSucceeded("reports", helper.call("reports", arguments, JobFolders.CALL_TIME))
                .bytes();
        if (part.length < size) {
            throw new Incomplete();
        }
        return part;
    }
}
