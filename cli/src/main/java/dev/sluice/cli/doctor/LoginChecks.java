package dev.sluice.cli.doctor;

import dev.sluice.cli.Terminal;
import dev.sluice.cluster.Cluster;
import dev.sluice.cluster.ClusterFailure;
import dev.sluice.cluster.Helper;
import dev.sluice.cluster.HelperScript;
import dev.sluice.settings.ClusterSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** The checks of one login of a cluster. Each is left out if one that it builds on has failed. */
record LoginChecks(ClusterSettings login, Duration patience, Departure departure, Consumer<Finding> report) {
    static final Duration CALL_TIME = Duration.ofSeconds(45);

    private static final HelperScript SCRIPT =
            HelperScript.of(LoginChecks.class, "doctor.sh").forSlurm();
    private static final List<String> TOOLS = List.of("git", "find", "tar", "gzip", "grep", "timeout");

    void run() {
        try (Cluster cluster = new Cluster(login)) {
            Helper plain = cluster.visitor(SCRIPT);
            plain.start();
            plain.stop();
            report.accept(Finding.ok(
                    "login",
                    login.ssh()
                            .map(ssh -> ssh.user() + "@" + ssh.host() + ", with a known host key")
                            .orElse("this machine")));
            Helper helper = cluster.visitorAfterSetup(SCRIPT);
            if (setupRuns(helper) && hasTools(helper)) {
                departure.holdFor(() -> useRoot(helper));
            }
        } catch (ClusterFailure e) {
            report.accept(LoginFindings.of(e, login.ssh()));
        }
    }

    private boolean setupRuns(Helper helper) {
        try {
            helper.start();
        } catch (ClusterFailure e) {
            if (e.kind() != ClusterFailure.Kind.HELPER_FAILED) {
                throw e;
            }
            return passes(Finding.failed(
                    "setup",
                    e.getMessage(),
                    "Mend " + key("setup") + " or env. Each line must succeed in bash --login, with no input."));
        }
        return login.setup().isBlank() || passes(Finding.ok("setup", "its lines run"));
    }

    private boolean hasTools(Helper helper) {
        List<String> tools = new ArrayList<>(TOOLS);
        tools.addAll(
                login.type() == ClusterSettings.Type.HOST
                        ? List.of("setsid")
                        : List.of("sed", "sbatch", "squeue", "scancel", "scontrol"));
        List<String> missing =
                helper.call("missing", tools, CALL_TIME).stdout().lines().toList();
        return passes(
                missing.isEmpty()
                        ? Finding.ok("tools", String.join(", ", tools))
                        : Finding.failed(
                                "tools",
                                "not found: " + String.join(", ", missing),
                                "Install them, or put them on the PATH in " + key("setup")
                                        + ", as with: module load slurm git"));
    }

    private void useRoot(Helper helper) {
        String name = "sluice-doctor-" + UUID.randomUUID().toString().substring(0, 8);
        // After a failed call the helper has ended, and takes all back by itself if it can.

        boolean answers = false;
        try {
            dev.sluice.cluster.Reply entered = helper.call(
                    "enter",
                    List.of(login.root(), name, login.setup(), HelperScript.resource(LoginChecks.class, "tiny-job.sh")),
                    CALL_TIME);
            if (passes(
                    entered.succeeded()
                            ? Finding.ok("root", login.root() + " can be written")
                            : Finding.failed(
                                    "root",
                                    entered.stderr(),
                                    "Have " + login.root() + " made for this user, or choose another root."))) {
                new TinyJob(login, helper, departure, report).run(patience);
            }
            answers = helper.call("leave", List.of(), CALL_TIME.multipliedBy(2)).succeeded();
        } finally {
            if (!answers) {
                report.accept(Finding.unknown(
                        "clean-up",
                        "the cluster did not confirm that all is removed",
                        "To be sure, run there:",
                        "  " + (login.type() == ClusterSettings.Type.SLURM ? "scancel --name=" + name + "; " : "")
                                + "rm -rf " + Terminal.quoted(login.root() + "/" + name)));
            }
        }
    }

    private boolean passes(Finding finding) {
        report.accept(finding);
        return finding.isOk();
    }

    private String key(String name) {
        return JobFindings.key(login, name);
    }
}
