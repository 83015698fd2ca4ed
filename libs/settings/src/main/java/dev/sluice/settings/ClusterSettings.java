package dev.sluice.settings;

import dev.sluice.slurm.SlurmOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * @param ssh absent when the cluster is the machine that the services run on
 * @param root an absolute path on the cluster
 * @param slots how many attempts a host runs at once, under all its logins
 * @param forkLogin where code from forks runs; absent if the cluster refuses it
 * @param setup bash, run after env is set and before Slurm's commands and jobs; empty if there is none
 * @param maxSubmitted how many jobs Slurm may hold at once, under all logins
 * @param keepFailed how long the workspace of a failed attempt stays
 * @param cacheSize how many bytes of toolchains each login keeps
 * @param credit a line of thanks for the reports of runs that used it
 */
public record ClusterSettings(
        String name,
        Type type,
        List<String> labels,
        Optional<SshSettings> ssh,
        String root,
        SlurmOptions slurm,
        int slots,
        Allowance allow,
        Optional<Login> forkLogin,
        String setup,
        Map<String, String> env,
        boolean paused,
        int maxSubmitted,
        Optional<ContainerSettings> container,
        Duration keepFailed,
        Optional<Long> cacheSize,
        Optional<String> credit) {

    public static final int DEFAULT_MAX_SUBMITTED = 200;
    public static final Duration DEFAULT_KEEP_FAILED = Duration.ofDays(3);

    public enum Type {
        SLURM,
        HOST
    }

    public record Login(Optional<SshSettings> ssh, String root) {}

    /** A cluster with no limits, which refuses code from forks. */
    public ClusterSettings(
            String name,
            Type type,
            List<String> labels,
            Optional<SshSettings> ssh,
            String root,
            SlurmOptions slurm,
            int slots) {
        this(
                name,
                type,
                labels,
                ssh,
                root,
                slurm,
                slots,
                Allowance.ANY,
                Optional.empty(),
                "",
                Map.of(),
                false,
                DEFAULT_MAX_SUBMITTED,
                Optional.empty(),
                DEFAULT_KEEP_FAILED,
                Optional.empty(),
                Optional.empty());
    }

    public boolean takesForkCode() {
        return forkLogin.isPresent();
    }

    /** This cluster as each of its logins reaches it, under that login's name. */
    public List<ClusterSettings> logins() {
        return forkLogin
                .map(fork -> List.of(
                        this,
                        new ClusterSettings(
                                loginName(name, true),
                                type,
                                labels,
                                fork.ssh(),
                                fork.root(),
                                slurm,
                                slots,
                                allow,
                                Optional.empty(),
                                setup,
                                env,
                                paused,
                                maxSubmitted,
                                container,
                                keepFailed,
                                cacheSize,
                                credit)))
                .orElse(List.of(this));
    }

    /** No cluster's name holds a plus. */
    public static String loginName(String cluster, boolean forkCode) {
        return forkCode ? cluster + "+forks" : cluster;
    }

    public static String clusterOf(String login) {
        return login.split("\\+", 2)[0];
    }

    public static String whyNoForkCode(String cluster) {
        return "cluster " + cluster + " takes no code from forks: it has neither fork-login nor forks-share-account";
    }

    /**
     * The job's options over this cluster's defaults.
     *
     * @throws IllegalArgumentException naming the setting, if the job asks for more than the cluster allows
     */
    public SlurmOptions confine(SlurmOptions job, Duration timeLimit) {
        try {
            allow.checkTime(timeLimit);
            return allow.confine(job.over(slurm), slurm);
        } catch (Allowance.Exceeded e) {
            throw new IllegalArgumentException("clusters." + name + ".allow." + e.getMessage(), e);
        }
    }
}
