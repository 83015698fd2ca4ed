package dev.sluice.scheduler.backend;

import dev.sluice.cluster.Cluster;
import dev.sluice.events.AttemptId;
import dev.sluice.scheduler.job.Claim;
import dev.sluice.scheduler.job.Job;
import dev.sluice.scheduler.job.JobFolders;
import dev.sluice.scheduler.job.Launch;
import dev.sluice.scheduler.job.Submission;
import dev.sluice.scheduler.job.Try;
import dev.sluice.settings.ClusterSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What runs jobs on a cluster. One thread launches and surveys, while another withdraws, stops and cancels. */
public interface Backend {
    static Backend of(ClusterSettings settings, Cluster cluster, JobFolders folders, JobNames names) {
        return switch (settings.type()) {
            case SLURM -> new SlurmBackend(settings.slurm(), cluster, folders, names);
            case HOST -> new HostBackend(cluster, folders);
        };
    }

    void connect();

    /** So that the first cancel does not have to. */
    default void connectForCancels() {}

    Pace pace();

    /** Whether {@link #launch} takes several jobs of one shape at once. */
    default boolean takesArrays() {
        return false;
    }

    /** One outcome holds for all. */
    Launch launch(List<Submission> jobs);

    /** Keeps steps from starting, unless they have. */
    Map<AttemptId, Claim> withdraw(List<Try> tries);

    /** Tells a running job to go on to its always steps. */
    void stop(AttemptId attempt);

    /** Only a survey confirms it. */
    void cancel(Set<AttemptId> attempts);

    /** Lets a pending job have the nodes that it was avoiding. */
    default void stopAvoiding(Job job, String id) {}

    /** One query, whatever the number of jobs. */
    Survey survey(Set<AttemptId> live);

    /** Why the job can never start, naming the setting to blame. */
    default String whyHopeless(Job job, String reason) {
        return reason;
    }

    /**
     * The time between two surveys.
     *
     * @param least while something waits for the answer
     * @param curious while a job is pending, and nobody knows why
     * @param routine while it is only to notice a job that died with no record
     * @param idle while there is no job, to find orphans
     */
    record Pace(Duration least, Duration curious, Duration routine, Duration idle) {
        /** An squeue is two requests to the controller, so those that nothing waits for make at most six a minute. */
        public static final Pace SLURM = new Pace(
                Duration.ofSeconds(10), Duration.ofSeconds(21), Duration.ofSeconds(30), Duration.ofMinutes(10));

        static final Pace HOST =
                new Pace(Duration.ofMillis(200), Duration.ofSeconds(5), Duration.ofSeconds(5), Duration.ofMinutes(10));
    }
}
