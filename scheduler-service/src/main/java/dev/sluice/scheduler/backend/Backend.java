package dev.sluice.scheduler.backend;

import dev.sluice.cluster.Cluster;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.judge.JobEnd;
import dev.sluice.settings.ClusterSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** What runs jobs on a cluster. One thread calls it. */
public interface Backend {
    static Backend of(ClusterSettings settings, Cluster cluster, JobFolders folders, JobNames names) {
        return switch (settings.type()) {
            case SLURM -> new SlurmBackend(cluster, folders, names);
            case HOST -> new HostBackend(cluster, folders, settings.slots());
        };
    }

    void connect();

    /** How many jobs may exist at once, if the back end has no queue of its own. */
    OptionalInt slots();

    Pace pace();

    /** @param again whether a survey has shown that an earlier try made no job */
    Launch launch(Job job, boolean again);

    /** Keeps steps from starting, unless they have. */
    Claim withdraw(AttemptId attempt);

    /** Tells a running job to go on to its always steps. */
    void stop(AttemptId attempt);

    /** Only a survey confirms it. */
    void cancel(Job job);

    /** One query, whatever the number of jobs. A job that the back end does not know is left out. */
    Map<AttemptId, Presence> survey(List<Job> jobs);

    /** How a job ended that a survey left out. */
    JobEnd vanished();

    /**
     * The time between two surveys.
     *
     * @param least while something waits for the answer
     * @param routine while it is only to notice a job that died with no record
     */
    record Pace(Duration least, Duration routine) {
        /** At most six queries in any minute, and two while nothing waits for one. */
        public static final Pace SLURM = new Pace(Duration.ofSeconds(10), Duration.ofSeconds(30));

        static final Pace HOST = new Pace(Duration.ofMillis(200), Duration.ofSeconds(5));
    }

    /**
     * @param job Slurm's id
     * @param end absent while the job is waiting or running
     */
    record Presence(Optional<String> job, Optional<JobEnd> end) {}
}
