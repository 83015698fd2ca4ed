package dev.sluice.reporter.pages.run;

import dev.sluice.reporter.history.Run;
import dev.sluice.reporter.pages.Formats;
import java.util.List;

/** The first sentence of a run's page. */
final class Blame {
    private Blame() {}

    static String of(Overview overview) {
        Run run = overview.run();
        List<ShownCell> broken =
                overview.cells().stream().filter(ShownCell::breaksTheRun).toList();
        long byCluster = broken.stream().filter(ShownCell::blamesTheCluster).count();
        long byCode = broken.size() - byCluster;
        if (!run.faults().isEmpty()) {
            return "The pipeline's file is to blame";
        }
        if (byCode > 0 && byCluster > 0) {
            return "The code is to blame for " + Formats.count(byCode, "cell") + ", the cluster for " + byCluster;
        }
        if (byCode > 0) {
            return "The code is to blame";
        }
        if (byCluster > 0) {
            return "The cluster is to blame, not the code";
        }
        return switch (run.state()) {
            case PASSED ->
                overview.cells().stream().anyMatch(ShownCell::isTrouble)
                        ? "Passed, with failures that are advisory"
                        : "Passed";
            case FAILED -> "The run failed";
            case INFRA_ERROR -> "The infrastructure is to blame, not the code";
            case CANCELLED -> "The run was cancelled";
            case SKIPPED -> "Nothing had to run";
            case RUNNING -> "Running";
            case QUEUED -> "Waiting for the cluster";
            case WAITING ->
                run.approvalRole() == null
                        ? "Waiting for its turn"
                        : "Someone with the role " + run.approvalRole() + " has to approve this run";
        };
    }
}
