package dev.sluice.pipeline.job;

import dev.sluice.pipeline.expression.Setting;
import dev.sluice.pipeline.expression.Usage;
import dev.sluice.pipeline.matrix.Matrix;
import java.util.List;

/** A job as it is written. */
public record Job(
        String key,
        Setting<String> name,
        Flow flow,
        Matrix matrix,
        Setting<Boolean> condition,
        Allocation allocation,
        Retry retry,
        Setting<String> script,
        List<Setting<String>> toolchains,
        Workspace workspace,
        List<DownloadItem> downloads,
        WorkTemplate work,
        Usage usage) {
    public enum Workspace {
        OWN,
        SHARED
    }
}
