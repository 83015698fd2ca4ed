package dev.sluice.scheduler.harvest;

import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.cluster.Reply;
import dev.sluice.events.Harvest;
import dev.sluice.events.Json;
import dev.sluice.scheduler.job.FilePatterns;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.VerbFailure;
import dev.sluice.service.Refusal;
import dev.sluice.service.ReporterClient;
import dev.sluice.settings.InvalidSettings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Sends one attempt's tests and artifacts at a time to the reporter, through a helper of its own. */
public final class Uploader {
    private static final Logger LOG = Logger.getLogger(Uploader.class);

    /** A walk of a large tree on a shared disk is slow. */
    private static final Duration CALL_TIME = Duration.ofMinutes(10);

    /** The names are held in memory. */
    private static final long MAX_NAME_BYTES = 16L << 20;

    /** A file that was changing may have come to rest by the second time. The third takes what there is. */
    private static final int TRIES = 3;

    private static final int MAX_PROBLEM = 300;
    private static final int BUFFER_BYTES = 64 * 1024;

    private final Helper helper;
    private final JobFolders folders;
    private final ReporterClient reporter;

    /** Breaks an upload off, since the reporter has to hear of a problem before the archive. */
    private static final class Flawed extends IOException {
        private static final long serialVersionUID = 1;

        Flawed(String problem) {
            super(problem);
        }
    }

    private interface Upload {
        void send() throws IOException;
    }

    public Uploader(Cluster cluster, JobFolders folders, ReporterClient reporter) {
        helper = cluster.helper(folders.script(new HelperScript(HelperScript.resource(JobFolders.class, "matching.sh")
                + HelperScript.resource(Uploader.class, "artifacts.sh"))));
        this.folders = folders;
        this.reporter = reporter;
    }

    /** What the reporter refuses is dropped. Whatever this throws is worth another try. */
    public void send(Job job, long reportBytes) throws IOException {
        if (reportBytes > 0) {
            unlessRefused("tests", job, () -> sendTests(job, reportBytes));
        }
        if (!job.spec().work().harvest().artifacts().isEmpty()) {
            unlessRefused("artifacts", job, () -> sendArtifacts(job));
        }
    }

    private static void unlessRefused(String what, Job job, Upload upload) throws IOException {
        try {
            upload.send();
        } catch (Refusal | InvalidSettings e) {
            LOG.errorf("The %s of %s are lost: %s", what, job.attempt(), e.getMessage());
        }
    }

    private void sendTests(Job job, long bytes) throws IOException {
        reporter.putTests(job.attempt(), out -> {
            OutputStream lines = new BufferedOutputStream(out, BUFFER_BYTES);
            new ReportArchive(helper, folders, job, bytes).read(test -> {
                lines.write(Json.write(test));
                lines.write('\n');
            });
            lines.flush();
        });
    }

    private void sendArtifacts(Job job) throws IOException {
        Optional<String> flaw = Optional.empty();
        for (int number = 1; ; number++) {
            Reply gathered = gather(job);
            Optional<String> excess = excess(gathered.stdout());
            if (excess.isPresent()) {
                reporter.putArtifacts(job.attempt(), excess, out -> new Repacker(out).finish());
                return;
            }
            boolean last = number == TRIES;
            Optional<String> problem = (last ? flaw : Optional.<String>empty()).or(() -> complaint(gathered.stderr()));
            try {
                reporter.putArtifacts(job.attempt(), problem.map(text -> shown(job, text)), out -> {
                    Repacker repacker = new Repacker(out);
                    Optional<String> found = pack(repacker);
                    if (found.isPresent() && problem.isEmpty()) {
                        throw new Flawed(found.get());
                    }
                    repacker.finish();
                });
                return;
            } catch (Flawed e) {
                flaw = Optional.of(String.valueOf(e.getMessage()));
            }
        }
    }

    private Reply gather(Job job) {
        FilePatterns patterns = FilePatterns.of(job.spec().work().harvest().artifacts());
        return call(
                "gather",
                job.attempt().toString(),
                job.workspace(),
                patterns.match(),
                patterns.way(),
                String.valueOf(Harvest.MAX_ARTIFACTS));
    }

    static Optional<String> excess(String counts) {
        long[] numbers = Arrays.stream(counts.strip().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        Optional<String> passed = Optional.empty();
        if (numbers[0] > Harvest.MAX_ARTIFACTS) {
            passed = Optional.of(Harvest.MAX_ARTIFACTS + " files");
        } else if (numbers[1] > Harvest.MAX_ARTIFACT_BYTES) {
            passed = Optional.of((Harvest.MAX_ARTIFACT_BYTES >> 30) + " GiB");
        } else if (numbers[2] > MAX_NAME_BYTES) {
            passed = Optional.of((MAX_NAME_BYTES >> 20) + " MiB of paths");
        }
        return passed.map(limit -> "none are kept: the patterns match more than the limit of " + limit);
    }

    /** Returns what is wrong with the archive. */
    private Optional<String> pack(Repacker repacker) throws IOException {
        call("pack");
        InputStream archive =
                new Parts(offset -> call("more", String.valueOf(Parts.BYTES)).bytes());
        Optional<String> clash;
        try {
            clash = repacker.copy(archive);
            archive.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // Or tar would hold a file open, which on NFS keeps its workspace from being removed.
            helper.stop();
            throw e;
        }
        Reply end = helper.call("packed", List.of(), CALL_TIME);
        return end.succeeded() ? clash : complaint(end.stdout()).or(() -> Optional.of("tar did not finish"));
    }

    private static Optional<String> complaint(String said) {
        return said.lines().findFirst();
    }

    private String shown(Job job, String problem) {
        String text = folders.mask(helper, job).text(problem);
        return text.length() <= MAX_PROBLEM ? text : text.substring(0, MAX_PROBLEM) + "…";
    }

    private Reply call(String verb, String... arguments) {
        return VerbFailure.unlessSucceeded(verb, helper.call(verb, List.of(arguments), CALL_TIME));
    }
}
