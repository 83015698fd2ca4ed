package dev.sluice.reporter.publish;

import dev.sluice.service.Metrics;
import io.micrometer.core.instrument.Counter;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;

@Startup
@Singleton
final class ReportMetrics {
    private final Counter abandoned;

    ReportMetrics(Metrics metrics, ReportRows reports) {
        metrics.stored("sluice.reports.due", "Runs of which GitHub has yet to hear the latest", reports::countDue);
        metrics.stored(
                "sluice.reports.failing", "Due reports whose last try GitHub did not take", reports::countFailing);
        abandoned = metrics.counter("sluice.reports.abandoned", "Reports that GitHub refused until Sluice gave up");
    }

    void abandoned() {
        abandoned.increment();
    }
}
